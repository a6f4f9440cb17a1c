// The variant of each rule that a heap follows.
#pragma once

#include <cstdint>

namespace tenure::impl {

struct Rules {
  enum class Pretenure : std::uint8_t { above, at_least };
  enum class DynamicAge : std::uint8_t { single, cumulative, off };
  enum class Guarantee : std::uint8_t { mean, padded };
  enum class Flow : std::uint8_t { simple, escalating, direct };
  enum class FailedPromotion : std::uint8_t { swap, stay };
  enum class FullAges : std::uint8_t { keep, reset };
  enum class DeadWood : std::uint8_t { off, on };
  enum class SystemGc : std::uint8_t { minor_first, full_only };

  // The defaults are those of HotSpot 8 to 21.
  Pretenure pretenure = Pretenure::at_least;
  DynamicAge dynamic_age = DynamicAge::cumulative;
  Guarantee guarantee = Guarantee::padded;
  Flow flow = Flow::escalating;
  FailedPromotion failed_promotion = FailedPromotion::swap;
  FullAges full_ages = FullAges::reset;
  DeadWood dead_wood = DeadWood::on;
  SystemGc system_gc = SystemGc::full_only;

  bool operator==(const Rules&) const = default;
};

// A preset and any variants, as in "textbook dynamic-age=cumulative". Throws Error.
Rules parse_rules(const char* text);

}  // namespace tenure::impl

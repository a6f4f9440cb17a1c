// Random scenarios, aimed at the boundaries of a policy's comparisons.
#pragma once

#include <optional>
#include <vector>

#include "tenure/properties/generator/dice.hpp"
#include "tenure/properties/profile.hpp"

namespace tenure {

enum class HeapSizes : std::uint8_t {
  mixed,
  tiny,  // a few kilobytes of Eden, which reach deep states in few steps
  jvm,   // megabytes, sized by flags
};

// What to generate for.
struct Plan {
  Profile profile;
  // Without one: the subject's own, or if it has none, every preset and mixes of their variants.
  std::optional<Policy> policy = std::nullopt;
  HeapSizes sizes = HeapSizes::mixed;

  // The presets, or the one policy.
  [[nodiscard]] std::vector<Policy> policies() const;
};

Settings generate_settings(const Plan& plan, Dice& dice);
Scenario generate_scenario(const Plan& plan, Dice& dice);

// Case number `index` of a seed, drawn from the RapidCheck generator in rapidcheck.hpp.
Scenario generate_case(const Plan& plan, std::uint64_t seed, std::uint64_t index);

}  // namespace tenure

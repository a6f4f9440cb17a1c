// A heap's sizes and settings. The comments give HotSpot's name for each.
#pragma once

#include <cstdint>

#include "tenure/impl/rules.hpp"

namespace tenure::impl {

// What a 4-byte reference reaches in steps of 8, less room for alignment.
constexpr std::uint64_t max_heap_bytes = std::uint64_t{31} << 30;

struct Config {
  // Positive multiples of 8. Nothing is ever resized.
  std::uint64_t eden_bytes = 8 << 20;
  std::uint64_t survivor_bytes = 1 << 20;  // of each of the two
  std::uint64_t old_bytes = 10 << 20;
  std::uint64_t resident_bytes = 0;  // set aside at the bottom of old

  Rules rules;
  std::uint64_t pretenure_bytes = 0;           // PretenureSizeThreshold; 0 is off
  std::uint32_t max_threshold = 15;            // MaxTenuringThreshold
  bool threshold_is_fixed = false;             // AlwaysTenure or NeverTenure
  std::uint32_t target_survivor_percent = 50;  // TargetSurvivorRatio
  bool handle_promotion_failure = true;        // HandlePromotionFailure
  std::uint32_t average_weight_percent = 10;   // AdaptiveSizePolicyWeight
  std::uint32_t promoted_padding = 3;          // PromotedPadding
  std::uint32_t dead_wood_percent = 5;         // MarkSweepDeadRatio
  std::uint32_t always_compact_count = 4;      // MarkSweepAlwaysCompactCount
};

// Returns `config`, or throws Error if a setting is out of range.
const Config& validated(const Config& config);

}  // namespace tenure::impl

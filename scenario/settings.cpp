#include "tenure/scenario/settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "tenure/scenario/input_error.hpp"
#include "tenure/scenario/limits.hpp"

namespace tenure {
namespace {

constexpr Bytes default_old = 5'439'488;

// Where a young and an old size do not fit the heap together, a JVM shrinks both in proportion.
Bytes shrink_to_fit(Bytes young, Bytes old, Bytes heap, Bytes grain) {
  if (young + old <= heap) return young;
  const double share = static_cast<double>(heap) / static_cast<double>(young + old);
  const auto shrunk = static_cast<Bytes>(static_cast<double>(young) * share);
  return std::max(3 * grain, round_down(shrunk, grain));
}

Bytes young_bytes(const Sizing& sizing, const Policy& policy, Bytes heap) {
  const Bytes grain = space_grain(policy);
  const bool small_old = policy.rules.geometry == Geometry::small_old;
  const Bytes old = std::max(grain, round_down(sizing.old.value_or(default_old), grain));
  if (sizing.young) {
    const Bytes young = std::clamp(round_down(*sizing.young, grain), 3 * grain, heap - grain);
    return small_old ? shrink_to_fit(young, old, heap, grain) : young;
  }
  Bytes least = std::max(3 * grain, round_down(default_young, grain));
  if (policy.dialect.old_size != FlagUse::refused) least = shrink_to_fit(least, old, heap, grain);
  if (small_old && sizing.old && default_young + old <= heap) least = heap - old;
  return std::max(least, round_down(heap / (Bytes{sizing.new_ratio} + 1), grain));
}

}  // namespace

void Overrides::apply_to(Settings& settings) const {
  if (settings.heap && (young || old || survivor_ratio)) {
    throw InputError("the subject's `flags` size its heap, so a `heap` line cannot");
  }
  Sizing& sizing = settings.sizing;
  sizing = {heap.value_or(sizing.heap), young.value_or(sizing.young), old ? old : sizing.old,
            survivor_ratio.value_or(sizing.survivor_ratio), new_ratio.value_or(sizing.new_ratio)};
  for (std::size_t i = 0; i < tuning.size(); ++i) {
    const TuningRow& row = tuning_rows[i];
    const std::optional<std::uint64_t> value = tuning[i];
    if (!value) continue;
    if (row.need.is_met(settings.policy) ? *value > most_of(row, settings.policy)
                                         : *value != row.field.get({})) {
      throw InputError(fmt::format("policy {} cannot take the {} in the subject's `flags`",
                                   to_string(settings.policy), row.flag));
    }
    row.field.set(settings.tuning, *value);
  }
}

Capacities capacities(const Settings& settings) {
  if (settings.heap) return *settings.heap;
  const Sizing& sizing = settings.sizing;
  const Bytes heap = round_up(sizing.heap, heap_grain);
  const Bytes young = young_bytes(sizing, settings.policy, heap);
  const Bytes grain = space_grain(settings.policy);
  const Bytes survivor =
      std::max(grain, round_down(young / (Bytes{sizing.survivor_ratio} + 2), grain));
  return {.eden = young - 2 * survivor, .survivor = survivor, .old = heap - young};
}

std::uint64_t most_of(const TuningRow& row, const Policy& policy) {
  return row.policy_most != nullptr ? policy.dialect.*row.policy_most : row.most;
}

Bytes most_startup(const Settings& settings) {
  return settings.tuning.use_tlab && !settings.heap ? capacities(settings).eden / 2 : 0;
}

bool is_valid(const Settings& settings) {
  const Capacities sizes = capacities(settings);
  const auto is_size = [](Bytes bytes) {
    return bytes % word_bytes == 0 && bytes <= max_heap_bytes;
  };
  const Tuning& tuning = settings.tuning;
  const auto in_range = [&](const TuningRow& row) {
    const std::uint64_t value = row.field.get(tuning);
    return value >= row.least && value <= most_of(row, settings.policy);
  };
  return std::min({sizes.eden, sizes.survivor, sizes.old}) > 0 && is_size(sizes.eden) &&
         is_size(sizes.survivor) && is_size(sizes.old) && is_size(sizes.total()) &&
         is_size(settings.resident) && settings.resident <= sizes.old &&
         settings.startup <= most_startup(settings) && std::ranges::all_of(tuning_rows, in_range) &&
         (!tuning.never_tenure || tuning.max_threshold > max_age);
}

void switch_policy(Settings& settings, const Policy& policy) {
  const Tuning usual = default_tuning(std::exchange(settings.policy, policy));
  if (policy.dialect.old_size == FlagUse::refused) settings.sizing.old.reset();
  for (const TuningRow& row : tuning_rows) {
    const bool stays =
        row.need.is_met(policy) && row.field.get(settings.tuning) != row.field.get(usual);
    const std::uint64_t value = row.field.get(stays ? settings.tuning : default_tuning(policy));
    row.field.set(settings.tuning, std::min(value, most_of(row, policy)));
  }
}

}  // namespace tenure

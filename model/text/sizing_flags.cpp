#include "tenure/model/text/sizing_flags.hpp"

#include <fmt/format.h>

#include <limits>

#include "tenure/model/limits.hpp"
#include "tenure/model/text/flag_values.hpp"
#include "tenure/model/text/numbers.hpp"

namespace tenure::model::text {
namespace {

constexpr Bytes heap_grain = 2 * mib;
constexpr Bytes grain = 64 * kib;
constexpr std::uint32_t any_ratio = std::numeric_limits<std::int32_t>::max();

// The last of the flags that go by either name, or null.
const Flag* last(const std::vector<Flag>& flags, std::string_view name,
                 std::string_view alias = {}) {
  const auto found = std::find_if(flags.rbegin(), flags.rend(), [&](const Flag& flag) {
    return flag.name == name || flag.name == alias;
  });
  return found == flags.rend() ? nullptr : &*found;
}

Bytes heap_value(const Flag& flag) { return size_value(flag, heap_grain, max_heap_bytes); }
Bytes generation_value(const Flag& flag) { return size_value(flag, 1, max_heap_bytes); }

void require_fixed_heap(const Flag* lower, const Flag* upper) {
  if (lower == nullptr) return;
  const Bytes start = size_value(*lower, 0, max_heap_bytes);
  if (upper == nullptr) {
    lower->fail(
        fmt::format("the model's heap has a fixed size, but {} alone lets it grow: add -Xmx{}",
                    spelling(*lower), format_size(start)));
  }
  const Bytes end = heap_value(*upper);
  if (start > end || round_up(start, heap_grain) != round_up(end, heap_grain)) {
    lower->fail(
        fmt::format("the model's heap has a fixed size, but {} differs from {}: make them equal",
                    spelling(*lower), spelling(*upper)));
  }
}

}  // namespace

void apply_sizing_flags(const std::vector<Flag>& flags, Settings& settings) {
  if (flags.empty()) return;
  if (settings.heap) {
    flags[0].fail(
        fmt::format("{} is a sizing flag, and the `heap` line already gives the "
                    "capacities: keep one or the other",
                    spelling(flags[0])));
  }
  for (const Flag& flag : flags) {
    // A mistyped value is an error even where a later flag replaces it.
    if (!parse_number(flag.value) && flag.name.ends_with("Ratio")) count_value(flag, 1, any_ratio);
    if (!parse_number(flag.value)) generation_value(flag);
  }
  Sizing& sizing = settings.sizing;
  const Flag* heap = last(flags, "-Xmx", "MaxHeapSize");
  const Flag* young = last(flags, "-Xmn", "NewSize");
  const Flag* max_young = last(flags, "-Xmn", "MaxNewSize");
  const Flag* new_ratio = last(flags, "NewRatio");

  if (heap != nullptr) sizing.heap = heap_value(*heap);
  require_fixed_heap(last(flags, "-Xms", "InitialHeapSize"), heap);
  require_fixed_heap(last(flags, "-Xms", "MinHeapSize"), heap);
  // The default -Xmn goes with the default heap, and must not silence NewRatio.
  if (heap != nullptr || new_ratio != nullptr) sizing.young.reset();
  if (new_ratio != nullptr) sizing.new_ratio = count_value(*new_ratio, 1, any_ratio);
  if (max_young != nullptr) sizing.young = generation_value(*max_young);
  if (young != nullptr) sizing.young = generation_value(*young);
  if (const Flag* old = last(flags, "OldSize")) {
    if (settings.policy.dialect.old_size == FlagUse::refused) {
      old->fail(fmt::format("policy {} has no OldSize: old takes what -Xmn leaves of the heap",
                            settings.policy.preset));
    }
    sizing.old = generation_value(*old);
  }
  if (const Flag* ratio = last(flags, "SurvivorRatio")) {
    const auto most = static_cast<std::uint32_t>(round_up(sizing.heap, heap_grain) / grain);
    sizing.survivor_ratio = count_value(*ratio, 1, most, " (the heap's size over 64K)");
  }
}

std::string format_sizing_flags(const Sizing& sizing) {
  std::string flags = fmt::format("-Xms{0} -Xmx{0}", format_size(sizing.heap));
  if (sizing.young) flags += " -Xmn" + format_size(*sizing.young);
  if (sizing.old) flags += " -XX:OldSize=" + format_size(*sizing.old);
  if (sizing.new_ratio != Sizing{}.new_ratio) {
    flags += fmt::format(" -XX:NewRatio={}", sizing.new_ratio);
  }
  return flags + fmt::format(" -XX:SurvivorRatio={}", sizing.survivor_ratio);
}

}  // namespace tenure::model::text

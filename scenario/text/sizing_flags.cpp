#include "tenure/scenario/text/sizing_flags.hpp"

#include <fmt/format.h>

#include <limits>

#include "tenure/scenario/limits.hpp"
#include "tenure/scenario/text/flag_values.hpp"
#include "tenure/scenario/text/numbers.hpp"

namespace tenure::text {
namespace {

constexpr std::uint32_t any_ratio = std::numeric_limits<std::int32_t>::max();
// With no SurvivorRatio, Parallel gives each survivor space an eighth of young.
constexpr std::uint32_t parallel_survivor_ratio = 6;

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

// JDK 8 takes the largest young size on offer, and lets OldSize start old below its limit.
bool sizes_as_jdk_8(const Policy& policy) {
  return policy.rules.geometry == Geometry::plain && policy.dialect.old_size == FlagUse::obeyed;
}

Bytes young_capacity(Settings settings, std::optional<Bytes> young, Geometry geometry) {
  settings.sizing.young = young;
  settings.policy.rules.geometry = geometry;
  const Capacities sizes = capacities(settings);
  return sizes.total() - sizes.old;
}

// Finds the -Xmn that has the effect of NewSize and MaxNewSize, of which one may be missing.
void apply_young_size(const Flag* lower, const Flag* upper, Settings& settings) {
  Sizing& sizing = settings.sizing;
  const bool jdk_8 = sizes_as_jdk_8(settings.policy);
  const Flag& flag = lower != nullptr ? *lower : *upper;
  const Bytes size = generation_value(flag);
  if (is_g1(settings.policy) &&
      (lower == nullptr || upper == nullptr || size != generation_value(*upper))) {
    flag.fail(
        fmt::format("with {} G1 still resizes the young generation: use -Xmn", spelling(flag)));
  } else if (lower != nullptr && !jdk_8) {
    sizing.young = size;
  } else if (lower != nullptr && lower != upper && size >= sizing.heap) {
    flag.fail(fmt::format("{} leaves no room for old: make it smaller", spelling(flag)));
  } else if (lower != nullptr && upper != nullptr) {
    sizing.young = std::max(size, generation_value(*upper));
  } else if (size < default_young) {
    flag.fail(fmt::format("{} alone is too small to settle the young generation's size: use -Xmn",
                          spelling(flag)));
  } else if (lower != nullptr) {
    sizing.young = std::max(young_capacity(settings, size, Geometry::small_old),
                            young_capacity(settings, std::nullopt, Geometry::plain));
  } else {
    // MaxNewSize escapes the small-old correction, as -Xmn does when OldSize is what it leaves.
    sizing.young = size;
    const Bytes young = young_capacity(settings, size, Geometry::plain);
    if (young != young_capacity(settings, size, settings.policy.rules.geometry)) {
      sizing.old = round_up(sizing.heap, heap_grain) - young;
    }
  }
}

void check_old_size(const Flag& flag, const Settings& settings) {
  if (settings.policy.dialect.old_size == FlagUse::refused) {
    flag.fail(fmt::format("policy {} has no OldSize: old takes what -Xmn leaves of the heap",
                          settings.policy.preset));
  }
  const Bytes old = capacities(settings).old;
  if (sizes_as_jdk_8(settings.policy) && generation_value(flag) < old) {
    flag.fail(
        fmt::format("the model's heap has a fixed size, but under policy {} {} lets old "
                    "grow to {}: make it that size",
                    settings.policy.preset, spelling(flag), format_size(old)));
  }
}

// A mistyped value is an error even where a later flag replaces it.
void check_is_number(const Flag& flag) {
  if (flag.name.ends_with("Ratio")) {
    count_value(flag, 1, any_ratio);
  } else if (!parse_number(flag.value)) {
    const bool of_heap =
        flag.name == "-Xms" || flag.name == "-Xmx" || flag.name.ends_with("HeapSize");
    size_value(flag, of_heap ? heap_grain : 1, max_heap_bytes);
  }
}

}  // namespace

Overrides apply_sizing_flags(const std::vector<Flag>& flags, Settings& settings) {
  Overrides given;
  if (flags.empty()) return given;
  if (settings.heap) {
    flags[0].fail(
        fmt::format("{} is a sizing flag, and the `heap` line already gives the "
                    "capacities: keep one or the other",
                    spelling(flags[0])));
  }
  std::ranges::for_each(flags, check_is_number);
  Sizing& sizing = settings.sizing;
  const Flag* heap = find_flag(flags, {"-Xmx", "MaxHeapSize"});
  const Flag* young = find_flag(flags, {"-Xmn", "NewSize"});
  const Flag* max_young = find_flag(flags, {"-Xmn", "MaxNewSize"});
  const Flag* new_ratio = find_flag(flags, {"NewRatio"});
  const Flag* old = find_flag(flags, {"OldSize"});

  if (heap != nullptr) given.heap = sizing.heap = heap_value(*heap);
  require_fixed_heap(find_flag(flags, {"-Xms", "InitialHeapSize"}), heap);
  require_fixed_heap(find_flag(flags, {"-Xms", "MinHeapSize"}), heap);
  // The default -Xmn goes with the default heap, and must not silence NewRatio.
  if (heap != nullptr || new_ratio != nullptr) sizing.young.reset();
  if (new_ratio != nullptr)
    given.new_ratio = sizing.new_ratio = count_value(*new_ratio, 1, any_ratio);
  if (old != nullptr) sizing.old = generation_value(*old);
  if (young != nullptr || max_young != nullptr) apply_young_size(young, max_young, settings);
  if (old != nullptr) check_old_size(*old, settings);
  if (const Flag* ratio = find_flag(flags, {"SurvivorRatio"})) {
    const auto grains = static_cast<std::uint32_t>(round_up(sizing.heap, heap_grain) /
                                                   space_grain(settings.policy));
    given.survivor_ratio = sizing.survivor_ratio =
        count_value(*ratio, 1, sizes_as_jdk_8(settings.policy) ? any_ratio : grains);
  } else if (settings.policy.collector == Collector::parallel) {
    sizing.survivor_ratio = parallel_survivor_ratio;
  }
  if (given.heap || given.new_ratio || young != nullptr || max_young != nullptr) {
    given.young.emplace(sizing.young);
  }
  given.old = sizing.old;
  return given;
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

}  // namespace tenure::text

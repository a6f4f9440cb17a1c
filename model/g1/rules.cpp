#include "tenure/model/g1/rules.hpp"

#include <algorithm>

namespace tenure::g1 {
namespace {

using enum Relation;

// G1 aims at 2,048 regions of a power of two. It rounds that down until JDK 11, and up from 17.
Bytes region_size(const Settings& settings, Trace& trace) {
  const Bytes given = settings.tuning.region_bytes;
  const Bytes wanted = given != 0 ? given : settings.sizing.heap / 2048;
  const auto is_too_small = [&](Bytes size) {
    return trace.ask(settings.policy.jdk >= 17
                         ? Decision{Question::regions_grow, wanted, above, size}
                         : Decision{Question::regions_grow, wanted, at_least, 2 * size});
  };
  Bytes size = mib;
  while (size < largest_region && is_too_small(size)) size *= 2;
  return size;
}

// With no flag for it, predicted pause times decide.
Range young_regions(const Sizing& sizing, Bytes size, std::uint64_t count) {
  const auto exactly = [](std::uint64_t regions) { return Range{regions, regions}; };
  if (sizing.young) return exactly(*sizing.young / size);
  if (sizing.new_ratio != Sizing{}.new_ratio) return exactly(count / (sizing.new_ratio + 1));
  return {count * 5 / 100, count * 60 / 100};
}

}  // namespace

Regions regions_of(const Settings& settings, Trace& trace) {
  const Bytes size = region_size(settings, trace);
  const std::uint64_t count = round_up(settings.sizing.heap, std::max(size, heap_grain)) / size;
  const auto within_heap = [count](std::uint64_t some) { return std::clamp(some, 1UL, count); };
  const Range young = young_regions(settings.sizing, size, count);
  return {size, count, {within_heap(young.least), within_heap(young.most)}};
}

Decision is_humongous(const Regions& regions, ObjectId id, Bytes size) {
  return {Question::humongous, size, above, regions.size / 2, id};
}

std::uint64_t survivor_regions(const Settings& settings, std::uint64_t young_regions) {
  const std::uint64_t ratio = settings.sizing.survivor_ratio;
  return round_up(young_regions, ratio) / ratio;
}

std::uint32_t threshold(const Settings& settings, Bytes survivor_capacity, const AgeTable& copied,
                        Trace& trace) {
  Config config(settings);
  config.capacities.survivor = survivor_capacity;
  return serial::dynamic_age(config, copied, trace);
}

Decision starts_marking(const Settings& settings, const Regions& regions, std::uint64_t old_regions,
                        Bytes size) {
  const Bytes limit = regions.count * regions.size * settings.tuning.marking_percent / 100;
  return {Question::starts_marking, old_regions * regions.size + size, above, limit};
}

Places after_young(const Places& before, const YoungCollection& collection) {
  Places after{.old = before.old};
  for (std::uint32_t age = 0; age <= max_age; ++age) {
    if (!before.young[age]) continue;
    if (age < collection.threshold.most) after.young.set(std::min(age + 1, max_age));
    if (age >= collection.threshold.least || collection.may_overflow) after.old.set(age);
  }
  // An object with nowhere to go stays in a region that becomes old, and may lose its age.
  if (collection.may_fail) after.old |= before.young | Places::Ages(1);
  return after;
}

// The age goes with the header, which is saved only for a hash or a lock. A lock that has been
// released may linger.
Places after_full(const Policy& policy, const Places& before, const Object& object, bool may_stay) {
  const Places::Ages ages = before.ages();
  if (object.hashed || object.locks != 0) return {.old = ages};
  const bool may_keep_age = object.times_locked != 0 || (may_stay && policy.jdk >= 17);
  return {.old = Places::Ages(1) | (may_keep_age ? ages : 0)};
}

bool refers(Op op) {
  return op == Op::store || op == Op::store_weak || op == Op::set_weak_root || op == Op::lock;
}

bool is_reclaimed_eagerly(Shape shape, bool was_referred_to, bool survived_full) {
  return shape.kind == Kind::byte_array && !was_referred_to && !survived_full;
}

}  // namespace tenure::g1

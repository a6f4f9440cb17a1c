#include "tenure/properties/checker/snapshot.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tenure/properties/checker/breach.hpp"

namespace tenure {
namespace {

std::string describe(const tenure_object& object) {
  return fmt::format("an object of {} bytes in {}", object.size_bytes,
                     name_of(static_cast<Space>(object.space)));
}

void check_in_address_order(const std::vector<tenure_object>& objects, bool across_spaces) {
  for (std::size_t i = 1; i < objects.size(); ++i) {
    const tenure_object& lower = objects[i - 1];
    const tenure_object& upper = objects[i];
    if (!across_spaces && lower.space != upper.space) continue;
    if (upper.address - lower.address < lower.size_bytes) {
      breach(Rule::no_overlap, "the object after " + describe(lower),
             fmt::format("at least {} bytes on", lower.size_bytes),
             fmt::format("{} bytes on", upper.address - lower.address));
    }
  }
}

bool spaces_interleave(const std::vector<tenure_object>& objects) {
  struct Extent {
    std::uint64_t begin = 0;
    std::uint64_t end = 0;
  };
  std::array<Extent, all_spaces.size()> extents;
  for (const tenure_object& object : objects) {
    Extent& extent = extents[object.space];
    if (extent.end == 0) extent.begin = object.address;
    extent.end = object.address + object.size_bytes;
  }
  for (std::size_t a = 0; a < extents.size(); ++a) {
    for (std::size_t b = 0; b < a; ++b) {
      if (extents[a].begin < extents[b].end && extents[b].begin < extents[a].end) return true;
    }
  }
  return false;
}

}  // namespace

void take_snapshot(const OpenHeap& heap, std::size_t most, std::vector<tenure_object>& objects) {
  objects.resize(most);
  const std::size_t count = heap.subject.snapshot(heap.heap, objects.data(), most);
  if (count > most) {
    breach(Rule::used_bytes, "the number of objects that snapshot() lists",
           fmt::format("at most the {} that can exist", most), fmt::to_string(count));
  }
  objects.resize(count);
  for (const tenure_object& object : objects) static_cast<void>(heap.space_of(object));
  const auto position = [](const tenure_object& object) {
    return std::pair(object.space, object.address);
  };
  if (!std::ranges::is_sorted(objects, {}, position)) std::ranges::sort(objects, {}, position);
}

void check_extents(const std::vector<tenure_object>& objects) {
  for (const tenure_object& object : objects) {
    if (object.age <= max_age) continue;
    breach(Rule::age_fits_4_bits, "the age of " + describe(object), "at most 15",
           fmt::to_string(object.age));
  }
  check_in_address_order(objects, false);
  if (spaces_interleave(objects)) {
    std::vector<tenure_object> by_address = objects;
    std::ranges::sort(by_address, {}, &tenure_object::address);
    check_in_address_order(by_address, true);
  }
}

void check_used_bytes(const std::vector<tenure_object>& objects, const tenure_usage& usage,
                      const Config& config, bool old_is_bump_space, bool after_failed_minor) {
  BySpace<Bytes> least;
  for (const tenure_object& object : objects) least.values[object.space] += object.size_bytes;
  least[Space::old] += config.resident;
  for (const Space space : all_spaces) {
    const bool old = space == Space::old;
    if (old && !old_is_bump_space) continue;
    const auto index = static_cast<std::size_t>(space);
    const Bytes used = usage.used_bytes[index];
    const bool may_hold_more = old ? config.rules.dead_wood == DeadWood::on : after_failed_minor;
    const auto what = [space] { return fmt::format("the bytes used in {}", name_of(space)); };
    if (used < least[space] || (used > least[space] && !may_hold_more)) {
      breach(Rule::used_bytes, what(), fmt::format("{}, those of its objects", least[space]),
             fmt::to_string(used));
    }
    if (used > usage.capacity_bytes[index]) {
      breach(Rule::used_bytes, what(), fmt::format("at most {}", usage.capacity_bytes[index]),
             fmt::to_string(used));
    }
  }
}

}  // namespace tenure

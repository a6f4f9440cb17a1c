// What is certain of G1. The forecast tells a user so much, and a live JVM is held to it.
// When G1 collects is no rule: that follows the clock.
#pragma once

#include "tenure/model/g1/places.hpp"
#include "tenure/model/serial/rules.hpp"

namespace tenure::g1 {

using serial::AgeTable;

struct Range {
  std::uint64_t least = 0;
  std::uint64_t most = 0;

  [[nodiscard]] bool is_certain() const { return least == most; }
};

struct Regions {
  Bytes size = 0;
  std::uint64_t count = 0;
  Range young;  // Eden and the survivors together, while the heap has room

  [[nodiscard]] std::uint64_t to_hold(Bytes bytes) const { return round_up(bytes, size) / size; }
};

// What is known of one young collection.
struct YoungCollection {
  Range threshold;
  bool may_overflow = false;  // it may have taken every survivor region that it is allowed
  bool may_fail = false;      // it may have taken every free region
};

Regions regions_of(const Settings& settings, Trace& trace);

// Then it gets adjacent regions to itself. Any other object goes to Eden.
Decision is_humongous(const Regions& regions, ObjectId id, Bytes size);

// How many regions the survivors of a young generation of this many may take.
std::uint64_t survivor_regions(const Settings& settings, std::uint64_t young_regions);

// It is found at the start of a young collection, from what the one before it copied.
std::uint32_t threshold(const Settings& settings, Bytes survivor_capacity, const AgeTable& copied,
                        Trace& trace);

// Whether G1 collects before it places a humongous object, to start a marking cycle. It does so
// only if none is under way, and after a few cycles it goes by their times instead.
Decision starts_marking(const Settings& settings, const Regions& regions, std::uint64_t old_regions,
                        Bytes size);

Places after_young(const Places& before, const YoungCollection& collection);

// `may_stay` is false for an object that is known to have moved.
Places after_full(const Policy& policy, const Places& before, const Object& object, bool may_stay);

// Whether a statement has something refer to its `source` that is no variable: another object, a
// weak reference or a monitor.
bool refers(Op op);

// Whether any young collection frees this humongous object if it is dead. Another may have to wait
// for a marking cycle or a full collection.
bool is_reclaimed_eagerly(Shape shape, bool was_referred_to, bool survived_full);

}  // namespace tenure::g1

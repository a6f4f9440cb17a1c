// The Parallel collector, with one GC thread. JDK 8 to 21 have one set of rules, with a few
// exceptions, and JDK 25 has another. Each rule reads the heap, changes nothing, and writes its
// reasons to the trace.
#pragma once

#include <optional>

#include "tenure/model/collections.hpp"

namespace tenure::parallel {

// 1. Whether an object that has missed Eden may go to old with no collection.
bool is_large(const Run& run, ObjectId id);

// 2. Whether a minor collection may run.
bool promotion_guarantee(const Run& run);

// 3. Whether a full collection follows a minor one that has succeeded.
bool old_is_too_full(const Run& run);

// 4. How much of the bottom of old a full collection leaves as it is, dead objects and all.
// Nothing, when the collection is thorough and so leaves no dead wood.
std::optional<Bytes> dense_prefix(const Run& run, const Heap& before, const Marks& live);

// A minor collection moves small objects to to-space and to old through buffers of these sizes.
constexpr BySpace<Bytes> buffer_size{{0, 0, 32 * kib, 8 * kib}};
// The end of a buffer is kept for the header of a filler.
constexpr Bytes buffer_reserve = 16;
// A full collection keeps its books by the region.
constexpr Bytes region_size = 512 * kib;
// HeapFirstMaximumCompactionCount, until JDK 21.
constexpr std::uint64_t first_thorough = 3;

// When even a full collection finds no room in Eden for a small object, a *death march* starts:
// until this many have missed Eden, they go to old with no collection. Heap::death_march counts.
constexpr std::uint32_t longest_death_march = 64;

// False when promotion fails. UseAdaptiveSizePolicy times all but those of System.gc().
bool collect_minor(const Run& run, bool is_timed);
void collect_full(const Run& run, Outcome cause);

std::optional<Space> find_room(const Run& run, ObjectId id);
void pause(const Run& run);
void system_gc(const Run& run);
Latitude latitude(const Config& config, const Heap& before, Op op);

}  // namespace tenure::parallel

// The Serial collector, and the textbook's account of it. Each of its five rules reads the heap,
// changes nothing, and writes its reasons to the trace.
#pragma once

#include <array>
#include <optional>

#include "tenure/model/collections.hpp"

namespace tenure::serial {

struct Request {
  ObjectId id = null_object;
  Bytes size = 0;
  bool pretenured = false;
  bool oversized = false;  // larger than all of Eden
};
Request request_for(const Config& config, ObjectId id, Bytes size, Trace& trace);

// The bytes that a minor collection copied to to-space, by their new age.
using AgeTable = std::array<Bytes, max_age + 1>;

// 1. Where a request goes without a further collection, if anywhere.
std::optional<Space> eden_first(const Config& config, const Heap& heap, const Request& request,
                                bool has_collected, Trace& trace);

// 2. Whether an object of this size skips the young generation.
bool pretenure(const Config& config, ObjectId id, Bytes size, Trace& trace);

// 3. Whether a minor collection copies a survivor to to-space. If not, it is promoted.
bool age_threshold(const Config& config, const Heap& heap, const Cell& survivor, Trace& trace);

// 4. The threshold for the next minor collection.
std::uint32_t dynamic_age(const Config& config, const AgeTable& copied, Trace& trace);

// 5. Whether a minor collection may run.
bool promotion_guarantee(const Run& run);

// The numbers that these rules compare against.
Bytes survivor_target(const Config& config);
// How much dead wood the nth full collection may leave.
Bytes dead_wood_budget(const Config& config, std::uint64_t nth);
// HotSpot 8 to 21 follow a minor collection with a full one when old has less than this free.
constexpr Bytes old_reserve = 10'000;

// False when promotion fails.
bool collect_minor(const Run& run);
void collect_full(const Run& run, Outcome cause);
// What Heap::tight becomes when a full collection leaves the heap so.
bool is_tight(const Run& run);

std::optional<Space> find_room(const Run& run, ObjectId id);
void pause(const Run& run);
void system_gc(const Run& run);
Latitude latitude(const Config& config, const Heap& before, Op op);

}  // namespace tenure::serial

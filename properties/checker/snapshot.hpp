// The subject's own list of its objects, and the invariants that need nothing else.
#pragma once

#include <vector>

#include "tenure/model/heap.hpp"
#include "tenure/properties/checker/open_heap.hpp"

namespace tenure {

// Fills `objects`, by space and then by address. At most `most` objects can exist.
void take_snapshot(const OpenHeap& heap, std::size_t most, std::vector<tenure_object>& objects);

// No two objects overlap, and every age fits in four bits. Throws Breach.
void check_extents(const std::vector<tenure_object>& objects);

// Each space's used bytes are those of its objects, within its capacity. Throws Breach.
void check_used_bytes(const std::vector<tenure_object>& objects, const tenure_usage& usage,
                      const Config& config, bool old_is_bump_space, bool after_failed_minor);

}  // namespace tenure

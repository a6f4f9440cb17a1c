// What holds in every visiting order, for a step that ended in a full collection:
//
// - The heap has the live objects and the new one, and nothing else.
// - Old's own objects stay at its bottom, in order. With no minor collection, all keep their order.
// - An age has risen by no more than the minor collections allow, or has been reset.
// - Another full collection would move nothing, and reset no age.
// - The dead wood and the number of full collections are within the collector's Latitude.
// - The new object is in the first space that has room for it, or memory has run out.
#pragma once

#include <optional>
#include <vector>

#include "tenure/properties/checker/follow/replay.hpp"

namespace tenure::following {

// `replayed` is what one order made of `before`, and `trace` its reasons. Adds doubtful candidates
// that stand for every state that the step can have left, or returns why there is none.
std::optional<Violation> hold_to_any_order(const Situation& situation, const Policy& policy,
                                           const Heap& before, const Heap& replayed,
                                           const Trace& trace, bool may_run_minor,
                                           std::vector<Candidate>& found);

}  // namespace tenure::following

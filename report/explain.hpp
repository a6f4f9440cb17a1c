// One step in words. Every reason and every number compared comes from the model's trace.
#pragma once

#include "tenure/report/playback.hpp"
#include "tenure/report/words.hpp"

namespace tenure::report {

struct Detail {
  std::size_t most_objects = 6;  // listed for each thing that a collection does to objects
  ObjectId only = null_object;   // if given, just what bears on this object
};

// The policy that is assumed, and the heap.
Lines introduce(const Playback& playback);

// "Step 4, line 9: d = new byte[4M]"
Line heading(const Moment& moment);

// Anything but an allocation that Eden simply took, or a step that only changes the graph, unless
// the run fails there.
bool is_eventful(const Moment& moment);

// What happened and why, to stand under the heading.
Lines explain(const Moment& moment, const Detail& detail);

}  // namespace tenure::report

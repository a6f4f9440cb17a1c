// A heap as a bounded number of boxes to draw.
#pragma once

#include <string>
#include <vector>

#include "tenure/report/names.hpp"

namespace tenure::report {

enum class Difference : std::uint8_t { none, later, first };

// One object, a run of objects that are not drawn one by one, or with no count, dead wood.
struct Box {
  Space space;
  Bytes size;
  std::uint64_t count;
  ObjectId id = null_object;  // unless it is a run
  std::uint32_t age = 0;
  // The first few boxes that it points to, and that its weak entries do.
  std::vector<std::size_t> refs;
  std::vector<std::size_t> weak;
};

// By id: the objects that two heaps do not have in the same space at the same age. If there are
// none, the first two that they have in another order.
By<ObjectId, Difference> differences(const Graph& graph, const Heap& model, const Heap& subject);

// By space, then by address. Objects that differ, are new, tied or named are the last to be merged.
std::vector<Box> boxes_of(const Moment& moment, const Heap& heap, const Names& names,
                          const By<ObjectId, Difference>& differing);

}  // namespace tenure::report

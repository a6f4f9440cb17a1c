// The two collections, and the steps that start them.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "tenure/model/heap.hpp"
#include "tenure/model/trace.hpp"
#include "tenure/scenario/graph.hpp"

namespace tenure {

enum class Collection : std::uint8_t { minor, full, failed_minor };

// Settles what a policy leaves open, and sees the heap between the collections of one step.
class Witness {
 public:
  virtual ~Witness() = default;

  // May permute the survivors, which come in the model's own visiting order.
  virtual void arrange(std::vector<Cell>& /*survivors*/) {}
  // Whether an object that has been unlocked still counts as locked, as it may on a JVM.
  virtual bool still_locked(ObjectId /*id*/) { return false; }
  virtual void collected(Collection /*kind*/, const Heap& /*heap*/) {}
  // What the variables reach. Whoever has just walked the graph need not do so again.
  virtual const Marks& live(const Graph& graph) { return live_ = graph.reachable(); }

 private:
  Marks live_;
};

// What one step works on.
struct Run {
  const Config& config;
  const Graph& graph;
  Heap& heap;
  Trace& trace;
  Witness& witness;
};

// The young objects that the variables or old reach: by variable, then old, then breadth first.
std::vector<Cell> survivors(const Graph& graph, const Heap& heap);

// False when promotion fails.
bool collect_minor(const Run& run);
void collect_full(const Run& run, Outcome cause);

// A full collection takes objects in this order, and its destination moves through it too.
constexpr std::array sliding_order{Space::old, Space::eden, Space::from, Space::to};
// What Heap::tight becomes when a full collection leaves the heap so.
bool is_tight(const Config& config, const Heap& heap);
// The weak references that the last collection has cleared, of those that the graph still has.
std::vector<Link> cleared_references(const Graph& graph, const Heap& heap);
// No policy says when a finalizer runs, or when an ephemeron goes whose value holds its key. Here
// that is at the end of the first full collection to find the object dead.
void loosen_ties_after_full(Graph& graph, const Statement& statement);

// How much dead wood the nth full collection may leave.
Bytes dead_wood_budget(const Config& config, std::uint64_t nth);
// HotSpot 8 to 21 follow a minor collection with a full one when old has less than this free.
constexpr Bytes old_reserve = 10'000;

// Runs a step on the heap. For a `new`, `fresh` is its object, and the result is where it went.
std::optional<Space> advance(const Run& run, Op op, ObjectId fresh);

}  // namespace tenure

// What the collectors share: how a step runs, and what it leaves open. Each collector's own rules
// are in its folder.
#pragma once

#include <array>
#include <functional>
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
  // The same for those that to-space has not taken, before they are offered to old.
  virtual void arrange_promotions(std::vector<Cell>& /*rest*/) {}
  // What a minor collection is expected to promote. Whoever doubts the average may say otherwise.
  virtual Bytes expected_promotion(Bytes by_average) { return by_average; }
  // The same for an answer that hangs on a count of earlier collections or allocations.
  virtual bool recall(bool by_count) { return by_count; }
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

  [[nodiscard]] Bytes free_in(Space space) const { return free_bytes(config, heap, space); }
  [[nodiscard]] Bytes expected_promotion() const {
    return witness.expected_promotion(heap.promotions.expected(config.rules.guarantee));
  }
};

// What is true of a step in every visiting order, if the step ends with a full collection.
struct Latitude {
  std::uint32_t most_minor_collections = 0;
  std::uint64_t most_full_collections = 1;  // a second is the last resort, and leaves no dead wood
  std::uint64_t full_collections_before_failing = 1;
  Bytes most_dead_wood = 0;
  bool may_start_death_march = false;
};

struct CollectorRow {
  // Collects as need be. Nothing means out of memory.
  std::optional<Space> (*find_room)(const Run&, ObjectId);
  // What a small object's miss in Eden starts.
  void (*pause)(const Run&);
  void (*system_gc)(const Run&);
  void (*collect_full)(const Run&, Outcome cause);
  Latitude (*latitude)(const Config&, const Heap& before, Op);
  // A minor collection moves objects of up to half this size through buffers of this size.
  BySpace<Bytes> buffer;
};
const CollectorRow& collector_of(const Config& config);

// Runs a step on the heap. For a `new`, `fresh` is its object, and the result is where it went.
std::optional<Space> advance(const Run& run, Op op, ObjectId fresh);

// The young objects that the variables or old reach: by variable, then old, then breadth first.
std::vector<Cell> survivors(const Graph& graph, const Heap& heap);

// Whether a space takes a survivor. If it does, this has put the survivor there.
using Offer = std::function<bool(const Cell& survivor)>;
// Starts a minor collection: offers each survivor to to-space, and the rest to old. Returns false
// if some are stranded. Those stay where they are, and no byte around them is freed.
bool evacuate(const Run& run, const Offer& to_space, const Offer& old);
// Starts a full collection: empties the spaces, and returns the heap as it was.
Heap start_compaction(const Run& run, Outcome cause);
void end_collection(const Run& run, Collection kind);

// A survivor as to-space gets it.
inline Cell aged(Cell cell) { return {cell.id, std::min(cell.age + 1, max_age), cell.size}; }
// For a collection that overwrites the object's header.
void reset_age(const Run& run, Cell& cell);

// A full collection takes objects in this order.
constexpr std::array sliding_order{Space::old, Space::eden, Space::from, Space::to};

// The weak references that the last collection has cleared, of those that the graph still has.
std::vector<Link> cleared_references(const Graph& graph, const Heap& heap);
// No policy says when a finalizer runs, or when an ephemeron goes whose value holds its key. Here
// that is at the end of the first full collection to find the object dead.
void loosen_ties_after_full(Graph& graph, const Statement& statement);

}  // namespace tenure

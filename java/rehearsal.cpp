#include "tenure/java/rehearsal.hpp"

#include "tenure/scenario/reach.hpp"

namespace tenure::java {
namespace {

// As when the model tells a story: at the end of the first full collection to find an object dead,
// its ephemerons go and its finalizer runs.
void loosen_ties(Graph& graph, const Statement& statement) {
  Reach held(graph);
  held.add_pins();
  std::vector<ObjectId> dead;
  for (const auto& [id, finalizer] : graph.ties().finalizers) {
    if (!held.has(id)) dead.push_back(id);
  }
  held.add_finalizable();
  graph.ties().for_each_entry([&](Link link, const WeakTable& table, const Entry& entry) {
    if (table.weakness == Weakness::keys && !held.has(entry.key)) graph.clear(link);
  });
  for (const ObjectId id : dead) graph.finalize(id, statement);
}

}  // namespace

const Statement* Rehearsal::next() {
  const Statement* statement = cursor_.next();
  while (statement != nullptr && !is_step(statement->op)) statement = cursor_.next();
  return statement;
}

void Rehearsal::take(const Statement& statement) {
  const std::uint64_t collections = heap.collections();
  const std::uint64_t fulls = heap.full_collections;
  const bool allocates = statement.op == Op::allocate;
  graph.drop_notices();
  const ObjectId fresh = allocates ? graph.begin_new(statement) : null_object;
  Witness none;
  placed = advance({config, graph, heap, trace_, none}, statement.op, fresh);
  collected = heap.collections() != collections;
  out_of_memory = allocates && !placed;
  if (heap.full_collections != fulls && !graph.ties().empty()) loosen_ties(graph, statement);
  if (!out_of_memory) graph.apply(statement);
  if (allocates) graph.finish_new(statement.target, placed ? fresh : null_object);
  if (collected) graph.keep_only(heap.occupants(graph.slots()));
}

}  // namespace tenure::java

#include "tenure/java/rehearsal.hpp"

namespace tenure::java {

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
  if (heap.full_collections != fulls && !graph.ties().empty())
    loosen_ties_after_full(graph, statement);
  if (!out_of_memory) graph.apply(statement);
  if (allocates) graph.finish_new(statement.target, placed ? fresh : null_object);
  if (collected) graph.keep_only(heap.occupants(graph.slots()));
}

}  // namespace tenure::java

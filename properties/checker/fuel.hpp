// How much work a case has taken. It is counted and never timed, so it is the same on every
// machine. Whoever must budget for a scenario, be it the generator, a search or the shrinker, goes
// by this.
#pragma once

#include <cstdint>

#include "tenure/scenario/graph.hpp"

namespace tenure {

// One unit is about the time that a simple step takes to check.
using Work = std::uint64_t;
constexpr Work unlimited = ~Work{0};

// To make an object, or to look at it.
constexpr Work work_of(Shape shape) { return 1 + shape.refs / 32 + shape.bytes / kib; }

// Without the collections that it may start.
constexpr Work work_of(const Statement& statement) {
  if (statement.op == Op::allocate) return 1 + work_of(statement.shape);
  if (statement.op == Op::press) return 1 + statement.amount * work_of(statement.shape) / 16;
  return 1 + (form_of(statement.op).has(Operand::count) ? statement.amount / 32 : 0);
}

class Fuel {
 public:
  void burn(Work work) { used_ += work; }

  // A collection, and the walk that follows it, have gone through this graph.
  void burn_walk(const Graph& graph) {
    walk_ = least_walk + (graph.slots() + graph.roots().size()) / 8;
    for (ObjectId id{1}; id < graph.limit(); ++id)
      walk_ += graph[id].number != no_number ? work_of(graph[id].shape) : 0;
    used_ += walk_;
  }

  [[nodiscard]] Work used() const { return used_; }
  // What the last walk took.
  [[nodiscard]] Work walk() const { return walk_; }

 private:
  static constexpr Work least_walk = 8;  // even an empty heap takes time to collect

  Work used_ = 0;
  Work walk_ = least_walk;
};

}  // namespace tenure

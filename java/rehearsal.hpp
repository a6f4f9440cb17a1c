// A scenario on the model alone, for what must be known of a JVM's run in advance.
#pragma once

#include "tenure/model/collections.hpp"

namespace tenure::java {

class Rehearsal {
 public:
  // The scenario must outlive it.
  Rehearsal(const Scenario& scenario, const Settings& settings)
      : config(settings),
        graph(scenario.variables, {}),
        heap(settings),
        cursor_(scenario.statements) {
    trace_.wanted = false;
  }

  // The step to come, or null, and where it stands in the scenario.
  const Statement* next();
  [[nodiscard]] std::size_t index() const { return cursor_.index(); }
  // Takes a step that has no obstacle.
  void take(const Statement& statement);

  const Config config;
  Graph graph;
  Heap heap;
  // Of the last step.
  std::optional<Space> placed;
  bool collected = false;
  bool out_of_memory = false;

 private:
  Cursor cursor_;
  Trace trace_;
};

}  // namespace tenure::java

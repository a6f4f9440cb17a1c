// A scenario played under a G1 policy, where a forecast stands in for the heap.
#pragma once

#include <functional>
#include <map>

#include "tenure/java/reading.hpp"
#include "tenure/model/g1/forecast.hpp"
#include "tenure/properties/checker/driver.hpp"

namespace tenure::report {

class Foresight final : Stage {
  Driver driver_;  // first, since `graph` is its

 public:
  // The scenario must outlive it.
  Foresight(const Scenario& its_scenario, const JavaRun& run);

  // Calls `watch` after each step. Returns the first `expect` that is not certain to hold. Throws
  // StatementError.
  std::optional<Violation> run(std::function<void(const Foresight&)> watch);

  [[nodiscard]] std::uint64_t step() const { return driver_.steps; }
  [[nodiscard]] ObjectId value(Variable variable) const { return graph.value(variable); }
  [[nodiscard]] bool reads_weak_reference() const {
    return statement.op == Op::get_weak_root || statement.op == Op::load_weak;
  }
  [[nodiscard]] bool is_humongous(ObjectId id) const {
    return static_cast<bool>(g1::is_humongous(forecast.regions(), id, graph[id].size));
  }

  const Scenario& scenario;
  const Graph& graph = driver_.graph;
  g1::Forecast forecast;
  // These objects can be asked about after they have died. Each gets its id when it is made.
  std::map<ObjectNumber, ObjectId> followed;
  // Of the last step.
  Statement statement;
  ObjectId fresh = null_object;
  bool was_in_doubt = false;  // it read a weak reference that a collection may have cleared

 private:
  [[nodiscard]] std::optional<std::string> obstacle(const Statement& next) const override;
  [[nodiscard]] bool lacks(const Statement& next) const override;
  bool perform(const Statement& next, ObjectId its_fresh) override;
  void look(const Statement& /*next*/, ObjectId /*its_fresh*/) override {}
  void settle(const Statement& next, ObjectId its_fresh) override;
  void expect(const Statement& line) override;

  const bool ends_out_of_memory_;
  std::function<void(const Foresight&)> watch_;
  std::optional<Violation> violation_;
  std::size_t most_slots_ = 64;  // of the graph, before it forgets the dead
};

}  // namespace tenure::report

#include "tenure/properties/checker/machine.hpp"

#include "tenure/properties/checker/breach.hpp"

namespace tenure {

Machine::Machine(const Scenario& scenario, const Layout& layout, Witness* witness)
    : config_(scenario.settings),
      driver_(scenario, layout),
      heap_(scenario.settings),
      witness_(witness != nullptr ? *witness : no_witness_) {}

std::optional<Violation> Machine::run() {
  driver_.run(*this, false, &position_);
  return driver_.violation;
}

std::vector<std::size_t> Machine::stand_in_for(const Profile& subject, std::uint64_t steps) {
  subject_ = &subject;
  last_step_ = steps;
  if (steps > 0) driver_.run(*this, true, &position_);
  return driver_.skipped;
}

std::optional<std::string> Machine::obstacle(const Statement& statement) const {
  return subject_ != nullptr ? subject_->obstacle(statement, graph()) : std::nullopt;
}

bool Machine::perform(const Statement& statement, ObjectId fresh) {
  const std::uint64_t collections = heap_.collections();
  const std::uint64_t fulls = heap_.full_collections;
  placed_ = advance({config_, graph(), heap_, trace_, witness_}, statement.op, fresh);
  collected_ = heap_.collections() != collections;
  refused_ = fresh != null_object && !placed_;
  if (collected_ && !graph().ties().empty())
    loosen_ties(statement, heap_.full_collections != fulls);
  return !refused_;
}

void Machine::loosen_ties(const Statement& statement, bool after_full) {
  Graph& graph = driver_.graph;
  for (const Link link : cleared_references(graph, heap_)) graph.clear(link);
  if (after_full) loosen_ties_after_full(graph, statement);
}

void Machine::look(const Statement& statement, ObjectId fresh) {
  if (on_step) on_step(statement, fresh);
}

void Machine::settle(const Statement& /*statement*/, ObjectId /*fresh*/) {
  if (collected_) driver_.keep_only(heap_, config_);
  if (driver_.steps == last_step_) throw Breach{};
}

void Machine::expect(const Statement& statement) {
  const Facts facts = finder_.facts_of(heap_, graph().value(statement.source));
  if (auto violation = judge_expectation(statement, graph(), facts)) {
    driver_.record(std::move(*violation));
  }
}

Observation Machine::observation() const {
  return {.used = heap_.used,
          .threshold = heap_.threshold,
          .full_collections = heap_.full_collections,
          .placed = placed_,
          .out_of_memory = refused_,
          .collected = collected_,
          .objects = collected_ ? placements(graph(), heap_) : std::vector<Placement>{},
          .notices = graph().ties().notices};
}

std::vector<Placement> placements(const Graph& graph, const Heap& heap) {
  std::vector<Placement> objects;
  for (const Space space : all_spaces) {
    for (const Cell& cell : heap.cells[space]) {
      if (cell.id != null_object)
        objects.push_back({graph[cell.id].number, cell.id, space, cell.age});
    }
  }
  return objects;
}

}  // namespace tenure

#include "tenure/properties/checker/driver.hpp"

#include <cstdlib>
#include <utility>

#include "tenure/properties/checker/breach.hpp"

namespace tenure {

#ifdef __SANITIZE_ADDRESS__
const bool checks_structures = true;
#else
const bool checks_structures = std::getenv("TENURE_CHECK_STRUCTURES") != nullptr;
#endif

void Stage::play(Driver& driver, const Statement& statement) { driver.step(statement, *this); }

bool Driver::run(Stage& stage, bool lenient, Position* position, Work most_work) {
  constexpr auto relaxed = std::memory_order_relaxed;
  Position unwatched;
  Position& now = position != nullptr ? *position : unwatched;
  std::vector<char> was_skipped;
  bool is_whole = true;
  try {
    stage.start();
    Cursor cursor(scenario_.statements);
    while (const Statement* statement = cursor.next()) {
      is_whole = fuel.used() <= most_work;
      if (!is_whole) break;
      now.beat();
      const std::size_t index = cursor.index();
      auto obstacle = graph.obstacle(*statement);
      if (!obstacle || stage.lacks(*statement)) obstacle = stage.obstacle(*statement);
      if (obstacle) {
        const bool by_chance =
            graph.is_open_ended() && is_step(statement->op) && !stage.lacks(*statement);
        if (!lenient && !by_chance) throw StatementError(statement->line, *obstacle);
        ++skips;
        fuel.burn(1);
        was_skipped.resize(scenario_.statements.size());
        if (std::exchange(was_skipped[index], 1) == 0) skipped.push_back(index);
        continue;
      }
      statement_ = index;
      now.statement.store(index, relaxed);
      if (is_step(statement->op)) {
        now.step.store(steps + 1, relaxed);
        stage.play(*this, *statement);
      } else {
        stage.expect(*statement);
      }
    }
    now.beat();
    stage.finish();
  } catch (Breach& breach) {
    record(std::move(breach.violation));
  }
  return is_whole;
}

void Driver::record(Violation seen) {
  if (violation) return;
  violation = std::move(seen);
  violation->step = steps;
  violation->statement = statement_;
}

void Driver::keep_only(const Marks& marks) {
  graph.keep_only(marks);
  fuel.burn_walk(graph);
  if (checks_structures) graph.check();
}

void Driver::keep_only(const Heap& heap, const Config& config) {
  keep_only(heap.occupants(graph.slots()));
  if (checks_structures) heap.check(config, graph);
}

}  // namespace tenure

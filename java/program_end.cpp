#include "tenure/java/program_end.hpp"

#include "tenure/properties/checker/machine.hpp"

namespace tenure::java {
namespace {

// A loop that is cut keeps its whole rounds, and the start of the last one follows it.
std::vector<Statement> first_steps(std::span<const Statement> rest, std::uint64_t steps) {
  std::vector<Statement> kept;
  while (steps > 0) {
    std::size_t length = 0;
    for (int depth = 0; length == 0 || depth > 0; ++length) {
      depth += (rest[length].op == Op::repeat ? 1 : 0) - (rest[length].op == Op::end ? 1 : 0);
    }
    std::vector<Statement> piece(rest.begin(), rest.begin() + static_cast<std::ptrdiff_t>(length));
    const bool is_cut = length > 1 && count_steps(piece) >= steps;
    if (is_cut) piece[0].amount = (steps - 1) / count_steps({piece.begin() + 1, piece.end() - 1});
    rest = rest.subspan(is_cut ? 1 : length);
    steps -= count_steps(piece);
    if (!is_cut || piece[0].amount > 0) kept.insert(kept.end(), piece.begin(), piece.end());
  }
  return kept;
}

}  // namespace

void find_end(Scenario& scenario, JavaRun& run) {
  Machine model(scenario);
  model.drop_reasons();
  Cursor cursor(scenario.statements);
  while (!model.refused()) {
    const Statement* statement = cursor.next();
    if (statement == nullptr || model.graph().obstacle(*statement)) return;  // the run says why
    if (!is_step(statement->op)) continue;
    model.step(*statement);
  }
  std::vector<Statement>& statements = scenario.statements;
  run.ended_at = statements[cursor.index()].line;
  // The expectations at the end are about how the program ended.
  const auto expects = [](const Statement& each) { return is_expectation(each.op); };
  const auto last = std::find_if_not(statements.rbegin(), statements.rend(), expects).base();
  std::vector<Statement> kept = first_steps(statements, model.steps());
  kept.insert(kept.end(), last, statements.end());
  statements = std::move(kept);
}

}  // namespace tenure::java

#include <fmt/format.h>

#include "tenure/java/real_jvm.hpp"
#include "tenure/java/start_up.hpp"
#include "tenure/properties/checker/machine.hpp"

namespace tenure::java {
namespace {

// If the smallest heap took every object in Eden, so does a larger one. Which survivors overflow
// shows only in a mark word. G1's regions grow with the heap, from 1M.
bool depends_on_size(const Machine& model, const Statement& last, bool shows_ages, bool is_g1) {
  if (last.op != Op::allocate)
    return shows_ages && model.trace().has(Outcome::promoted_by_overflow);
  const bool may_be_humongous = is_g1 && Layout{}.size_of(last.shape) > mib / 2;
  return model.collected() || !model.trace().has(Outcome::placed_in_eden) || may_be_humongous;
}

// A JVM's minor collection takes a WeakReference in old for a strong one, and the model does not.
bool has_cleared_from_old(const Machine& model) {
  return std::ranges::any_of(model.graph().ties().notices, [&](const Notice& cleared) {
    return std::ranges::count(model.heap().cells[Space::old], cleared.id, &Cell::id) > 0;
  });
}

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

void rehearse(const Source& source, Scenario& scenario, JavaRun& run) {
  const auto refuse = [&](std::uint32_t line, std::string_view cause) {
    return InputError(message_at(source, line, fmt::format("{}, {}", cause, or_name_a_policy)));
  };
  const Policy& policy = scenario.settings.policy;
  const bool is_g1_alone = is_g1(policy) && run.names_collector;
  const bool shows_ages = std::ranges::any_of(scenario.statements, shows_mark_word);
  Machine model(scenario);
  model.drop_reasons();
  Cursor cursor(scenario.statements);
  while (!model.refused()) {
    const Statement* statement = cursor.next();
    if (statement == nullptr) {
      if (!run.has_any_size || is_g1(policy) || start_up_changes(scenario, run).empty()) return;
      throw refuse(0, needs_a_size);
    }
    if (const auto obstacle = model.graph().obstacle(*statement)) {
      if (!run.from_java) return;  // the run says why
      throw InputError(message_at(source, statement->line, *obstacle));
    }
    if (!is_step(statement->op)) continue;
    const std::uint64_t fulls = model.heap().full_collections;
    model.step(*statement);
    if (run.has_any_size && depends_on_size(model, *statement, shows_ages, is_g1_alone))
      throw refuse(statement->line, needs_a_size);
    if (run.asks_jvm && model.heap().full_collections == fulls && has_cleared_from_old(model)) {
      throw refuse(statement->line,
                   "this minor collection finds a WeakReference in old, and a JVM "
                   "may not clear it: call System.gc() here");
    }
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

#include "tenure/properties/generator/builder.hpp"

#include <algorithm>

namespace tenure::generator {
namespace {

Scenario blank(Settings settings, std::size_t variables) {
  Scenario scenario{.settings = std::move(settings)};
  scenario.variables.resize(variables);
  scenario.statements.reserve(256);
  return scenario;
}

}  // namespace

Builder::Builder(Settings settings, const Plan& its_plan, Dice& its_dice, Variables variables,
                 std::uint32_t left_out)
    : plan(its_plan),
      dice(its_dice),
      scenario_(blank(std::move(settings), variables.common + variables.spare)),
      machine_(scenario_, profile.layout),
      common_(variables.common) {
  machine_.drop_reasons();
  draw_habits(*this, left_out);
}

bool Builder::run(const Statement& statement) {
  if (graph().obstacle(statement) || profile.obstacle(statement, graph())) return false;
  machine_.step(statement);
  if (machine_.collected() || statement.op == Op::gc_step) surcharge_ += overhead_;
  if (statement.op == Op::act) surcharge_ += work_of_collection();
  if (statement.target != no_variable) unused_ = std::max(unused_, after(statement.target));
  return true;
}

bool Builder::write(Statement statement) {
  if (length_of(statement.shape) > plan.longest_object)
    statement.shape = at_most(statement.shape, plan.longest_object);
  if (!run(statement)) return false;
  scenario_.statements.push_back(statement);
  return true;
}

bool Builder::add(const Statement& statement) {
  return habits.colours ? write_coloured(*this, statement) : write(statement);
}

// NOLINTBEGIN(misc-no-recursion): as deep as the loops, which have a limit
void Builder::write_all(std::span<const Statement> statements) {
  for (auto next = statements.begin(); next != statements.end();) {
    const Statement& statement = *next++;
    if (is_step(statement.op)) write(statement);
    if (statement.op != Op::repeat) continue;
    const auto body = next;
    for (int depth = 1; depth != 0 && next != statements.end(); ++next) {
      if (is_brace(next->op)) depth += next->op == Op::repeat ? 1 : -1;
    }
    repeat(statement.amount, [&] { write_all({body, next}); });
  }
}

// Runs what has been written, from `first` to the end of its loop, and returns where that is.
std::size_t Builder::replay(std::size_t first, std::uint64_t round) {
  const std::vector<Statement>& statements = scenario_.statements;
  std::size_t next = first;
  for (; next < statements.size() && statements[next].op != Op::end; ++next) {
    const Statement& statement = statements[next];
    if (statement.op != Op::repeat) {
      statement.stride == 0 ? run(statement) : run(in_round(statement, round));
      continue;
    }
    const std::size_t body = next + 1;
    for (std::uint64_t inner = 0; inner < statement.amount; ++inner) next = replay(body, inner);
  }
  return next;
}
// NOLINTEND(misc-no-recursion)

// The statements from `first` on have had their first round.
std::uint64_t Builder::close_loop(std::size_t first, std::uint64_t most_rounds) {
  std::vector<Statement>& statements = scenario_.statements;
  if (statements.size() == first) return 0;
  std::uint64_t rounds = 1;
  for (; rounds < most_rounds && work_left() != 0; ++rounds) replay(first, rounds);
  if (rounds == 1) return rounds;
  statements.insert(statements.begin() + static_cast<std::ptrdiff_t>(first),
                    {.op = Op::repeat, .amount = rounds});
  statements.push_back({.op = Op::end});
  return rounds;
}

Variable Builder::any_target() {
  if (raw(unused_) < common_ && (in_use() < 2 || !dice.one_in(3))) return unused_;
  // Favouring the later variables lets the objects in the earlier ones grow old.
  return Variable{std::max({dice.below(in_use()), dice.below(in_use()), dice.below(in_use())})};
}

Variable Builder::claim() {
  while (raw(unused_) < common_) write({.op = Op::assign, .target = unused_});
  return unused_;
}

Case Builder::finish() && {
  scenario_.variables.resize(raw(unused_));
  for (Variable each{}; each < unused_; ++each) scenario_.variables[each] = variable_name(each);
  // A subject may collect far more often than the model did, but not for longer than a second or
  // so.
  const Work slack = std::min<Work>(400'000 + 7 * work(), 2'000'000);
  return {std::move(scenario_), work() + slack};
}

}  // namespace tenure::generator

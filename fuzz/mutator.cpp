#include "tenure/fuzz/mutator.hpp"

#include <algorithm>
#include <array>

#include "tenure/fuzz/encoding.hpp"
#include "tenure/properties/generator/operands.hpp"
#include "tenure/scenario/edits.hpp"

namespace tenure::fuzz {
namespace {

using Statements = std::vector<Statement>;

struct Mutation {
  Scenario& scenario;
  const Plan& plan;
  Dice& dice;

  [[nodiscard]] std::size_t any_gap() const { return dice.below(scenario.statements.size() + 1); }
  [[nodiscard]] Statement& any_statement() const {
    return scenario.statements[dice.below(scenario.statements.size())];
  }
  [[nodiscard]] std::span<const Statement> any_run() const {
    const auto rest =
        std::span(scenario.statements).subspan(dice.below(scenario.statements.size()));
    return rest.first(std::min<std::size_t>(rest.size(), dice.scaled(1, 32)));
  }

  template <class T>
  void nudge(T& number, std::uint64_t unit) const {
    const std::uint64_t now = number;
    const std::uint64_t step = unit * dice.pick<std::uint64_t>({1, 1, 2, dice.scaled(1, 64)});
    number = static_cast<T>(dice.pick({now + step, now + step, now - std::min(now, step),
                                       now - std::min(now, step), now * 2, now / 2 / unit * unit}));
  }
};

// Runs the model up to some point, and lets the generator aim new moves from the state there.
void improvise(const Mutation& m) {
  const std::size_t gap = m.dice.one_in(3) ? m.scenario.statements.size() : m.any_gap();
  const Statements statements =
      std::exchange(m.scenario, improvise_after(m.scenario, gap, m.plan, m.dice)).statements;
  if (m.dice.one_in(3)) return;
  const auto rest = std::span(statements).subspan(gap);
  m.scenario.statements.insert(m.scenario.statements.end(), rest.begin(), rest.end());
}

void erase_run(const Mutation& m) {
  const auto run = m.any_run();
  erase_statements(m.scenario, run.data() - m.scenario.statements.data(), run.size());
}

void copy_run(const Mutation& m) {
  const auto run = m.any_run();
  const Statements copy(run.begin(), run.end());
  Statements& statements = m.scenario.statements;
  statements.insert(statements.begin() + static_cast<std::ptrdiff_t>(m.any_gap()), copy.begin(),
                    copy.end());
}

// Twice the count is half as likely, so that each magnitude takes about as much work.
std::uint64_t large_count(Dice& dice) {
  return telling_count(std::uint64_t{80} << std::countr_zero(dice.next() | 1U << 11), dice);
}

// A loop may end up inside another, or around one.
void repeat_run(const Mutation& m, std::uint64_t rounds) {
  const auto run = m.any_run();
  const std::size_t first = run.data() - m.scenario.statements.data();
  const std::size_t length = m.dice.one_in(4) ? run.size() : std::min<std::size_t>(run.size(), 4);
  for (Statement& each : std::span(m.scenario.statements).subspan(first, length)) {
    if (may_stride(each.op) && m.dice.one_in(3)) each.stride = 1;
  }
  insert_statement(m.scenario, first + length, {.op = Op::end});
  insert_statement(m.scenario, first, {.op = Op::repeat, .amount = rounds});
}

void repeat_briefly(const Mutation& m) { repeat_run(m, m.dice.scaled(2, 20)); }
void repeat_long(const Mutation& m) { repeat_run(m, large_count(m.dice)); }

// Makes a loop, an array or a copy long, and often the heap large enough for what that keeps.
void enlarge(const Mutation& m) {
  const auto run =
      std::span(m.scenario.statements).subspan(m.dice.below(m.scenario.statements.size()));
  const auto chosen = std::ranges::find_if(run, [](const Statement& each) {
    return each.amount != 0 || (each.op == Op::allocate && each.shape.kind == Kind::ref_array);
  });
  if (chosen == run.end()) return;
  const std::uint64_t count = large_count(m.dice);
  if (chosen->amount != 0) {
    chosen->amount = count;
  } else {
    chosen->shape.refs = static_cast<std::uint32_t>(count);
  }
  Capacities sizes = capacities(m.scenario.settings);
  for (Bytes* size : {&sizes.eden, &sizes.survivor, &sizes.old, &sizes.old}) {
    if (m.dice.one_in(2)) *size = std::max(*size, 64 * count);
  }
  m.scenario.settings.heap = sizes;
}

void nudge_number(const Mutation& m) {
  Statement& statement = m.any_statement();
  Shape& shape = statement.shape;
  if (statement.op == Op::allocate) {
    if (shape.bytes == 0 || m.dice.one_in(4)) m.nudge(shape.refs, 1);
    if (shape.refs == 0 || shape.kind != Kind::ref_array)
      m.nudge(shape.bytes, m.dice.pick({1, 8, 8}));
  } else if (statement.amount != 0 && m.dice.one_in(2)) {
    m.nudge(statement.amount, 1);
  } else {
    m.nudge(m.dice.one_in(2) ? statement.target_index : statement.source_index, 1);
  }
}

void change_variable(const Mutation& m) {
  Statement& statement = m.any_statement();
  Variable* other = form_of(statement.op).has(Operand::key) ? &statement.key : &statement.source;
  *m.dice.pick({&statement.target, &statement.target, &statement.source, other}) =
      static_cast<Variable>(m.dice.below(m.scenario.variables.size()));
}

// One of the names that the adapter declares, or none.
template <class Row>
Word any_word(const std::vector<Row>& rows, Dice& dice) {
  const std::size_t index = dice.below(rows.size() + 1);
  return index == rows.size() ? no_word : rows[index].word;
}

// Gives some statement another weakness, or another of the names that the subject has.
void change_word(const Mutation& m) {
  const Vocabulary& vocabulary = m.plan.profile.vocabulary;
  constexpr int tries = 16;
  for (int i = 0; i < tries; ++i) {
    Statement& statement = m.any_statement();
    Statement changed = statement;
    if (changed.op == Op::allocate && m.dice.one_in(2)) {
      changed.weakness = static_cast<Weakness>(m.dice.below(all_weaknesses.size() + 1));
      changed.amount =
          changed.weakness == Weakness::none ? 0 : std::max(changed.amount, m.dice.scaled(1, 8));
    } else if (changed.op == Op::allocate) {
      changed.word = any_word(vocabulary.types, m.dice);
    }
    if (changed.op == Op::store) changed.word = any_word(vocabulary.ways, m.dice);
    if (changed.op == Op::assign) changed.word = any_word(vocabulary.root_kinds, m.dice);
    if (changed.op == Op::switch_thread) changed.word = any_word(vocabulary.threads, m.dice);
    const Op deed = form_of(changed.op).deed;
    if (form_of(deed).needs == Capability::actions)
      changed.word = any_word(vocabulary.actions, m.dice);
    if (const auto& knobs = vocabulary.knobs; deed == Op::set_knob && !knobs.empty()) {
      changed = generator::any_setting(knobs[m.dice.below(knobs.size())], m.dice);
      changed.op = statement.op;
      changed.source = statement.source;
    }
    if (changed == statement || vocabulary.lack(deed_of(changed))) continue;
    statement = changed;
    return;
  }
  change_variable(m);
}

// Hashes, locks or publishes an object right after its birth, and leaves the rest of its life
// alone.
void decorate_object(const Mutation& m) {
  const std::size_t index = m.dice.below(m.scenario.statements.size());
  const Variable variable = m.scenario.statements[index].target;
  if (variable == no_variable) return;
  const auto other = static_cast<Variable>(m.dice.below(m.scenario.variables.size()));
  insert_statement(
      m.scenario, index + 1,
      m.dice.pick<Statement>({{.op = Op::hash, .source = variable},
                              {.op = Op::lock, .source = variable},
                              {.op = Op::store, .target = other, .source = variable},
                              {.op = Op::store, .target = variable, .source = other}}));
}

void nudge_settings(const Mutation& m) {
  Settings& settings = m.scenario.settings;
  Capacities sizes = capacities(settings);
  m.nudge(*m.dice.pick({&sizes.eden, &sizes.survivor, &sizes.old, &sizes.old, &settings.resident,
                        &settings.tuning.pretenure_bytes}),
          word_bytes);
  settings.heap = sizes;
}

void redraw_settings(const Mutation& m) {
  Settings& settings = m.scenario.settings;
  const Settings fresh =
      generate_settings({m.plan.profile, m.plan.policy, HeapSizes::tiny}, m.dice);
  for (const TuningRow& row : tuning_rows) {
    if (m.dice.one_in(4)) row.field.set(settings.tuning, row.field.get(fresh.tuning));
  }
  if (m.dice.one_in(2)) settings.policy = fresh.policy;
  if (m.dice.one_in(4)) settings.history = fresh.history;
}

// Keeps the settings and the start.
void cross(Scenario& scenario, const Statements& other, Dice& dice) {
  scenario.statements.resize(dice.below(scenario.statements.size() + 1));
  const auto tail = std::span(other).subspan(dice.below(other.size() + 1));
  scenario.statements.insert(scenario.statements.end(), tail.begin(), tail.end());
}

auto pick_mutation(const Scenario& scenario, bool is_cheap, Dice& dice, Pace& pace) {
  // The generator runs the model over what goes before, and knows of no limit to that.
  constexpr std::uint64_t most_steps_to_improvise = 4096;
  if (is_cheap && dice.one_in(3) && count_steps(scenario.statements) <= most_steps_to_improvise)
    return &improvise;
  if (is_cheap ? pace.grant(Pace::enlarging) : dice.one_in(8))
    return dice.pick({enlarge, enlarge, repeat_long});
  return dice.pick({erase_run, erase_run, copy_run, repeat_briefly, nudge_number, nudge_number,
                    change_variable, change_word, decorate_object, decorate_object, nudge_settings,
                    redraw_settings});
}

Scenario draw(std::string_view input, std::string_view other, const Plan& plan, Dice& dice,
              Pace& pace) {
  if (pace.grant(Pace::long_cases))
    return generate_long_case(plan, dice.below(1U << 20), dice).scenario;
  const Pace::Account account = pace.account_of(input);
  Scenario scenario;
  if (!dice.one_in(8) && pace.grant(account)) scenario = decode(input);
  if (scenario.statements.empty()) return generate_short_case(plan, dice).scenario;

  fit_settings(scenario, plan);
  // libFuzzer asks for a cross as often as for a mutation, and it is worth much less.
  if (!other.empty() && dice.one_in(4) && pace.account_of(other) == Pace::cheap) {
    cross(scenario, decode(other).statements, dice);
  } else {
    pick_mutation(scenario, account == Pace::cheap, dice, pace)({scenario, plan, dice});
  }
  return scenario;
}

}  // namespace

Scenario mutate(std::string_view input, std::string_view other, const Plan& plan, Dice& dice,
                Pace& pace) {
  Scenario scenario = draw(input, other, plan, dice, pace);
  fit_settings(scenario, plan);
  return scenario;
}

}  // namespace tenure::fuzz

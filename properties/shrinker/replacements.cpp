// Passes that put a plainer statement, or another variable, in the place of one.
#include <algorithm>
#include <set>

#include "tenure/properties/shrinker/passes.hpp"

namespace tenure {
namespace {

// The statement in another form, if that has the same variables or both only collect.
std::optional<Statement> recast(const Statement& statement, const Form& form) {
  using enum Operand;
  const auto collects = [](Op op) { return asks_heap(op) || op == Op::gc_step; };
  Statement plain{.op = form.op};
  if (collects(form.op) && collects(statement.op)) return plain;
  if (assigns(form.op) != assigns(statement.op) ||
      (form.has(source) && statement.source == no_variable) ||
      (form.has(holder, named) && statement.target == no_variable) || form.has(name) ||
      form.has(source, value) !=
          (form_of(statement.op).has(source, value) && form.op != Op::allocate))
    return std::nullopt;
  if (form.has(result, target, holder, named)) plain.target = statement.target;
  if (form.has(target) && plain.target == no_variable) return std::nullopt;
  if (form.has(source, value)) plain.source = statement.source;
  if (form.has(to)) plain.target_index = statement.target_index;
  if (form.has(from)) plain.source_index = statement.source_index;
  return plain;
}

void rename(Scenario& scenario, std::size_t first, Variable from, Variable to) {
  for (Statement& each : std::span(scenario.statements).subspan(first)) {
    for (Variable* variable : {&each.source, &each.target, &each.key}) {
      if (*variable == from) *variable = to;
    }
  }
}

// Without `alias = original`. From where the original is assigned again, the two swap names.
void drop_alias(Scenario& scenario, std::size_t index) {
  const Variable alias = scenario.statements[index].target;
  const Variable original = scenario.statements[index].source;
  erase_statements(scenario, index);
  bool swapped = false;
  const auto rename_one = [&](Variable& variable) {
    if (variable == alias) {
      variable = original;
    } else if (variable == original && swapped) {
      variable = alias;
    }
  };
  for (Statement& each : std::span(scenario.statements).subspan(index)) {
    rename_one(each.source);
    rename_one(each.key);
    swapped = swapped || (assigns(each.op) && each.target == original);
    rename_one(each.target);
  }
}

}  // namespace

// Each form of a lower rank, and the same form with an operand left out.
Edits replace_statement(const Draft& draft, Stretch statement) {
  const std::size_t index = statement.first;
  const Statement& now = draft.statements[index];
  const Form& own = form_of(now.op);
  Edits edits;
  if (!is_step(now.op)) return edits;
  const auto offer = [&](const Statement& plainer) {
    if (plainer != now && !draft.profile.lack(plainer))
      edits.emplace_back([=](Scenario& s) { s.statements[index] = plainer; });
  };
  const auto but = [&](auto change) {
    Statement plainer = now;
    change(plainer);
    offer(plainer);
  };
  for (const Form& form : forms) {
    if (!is_step(form.op) || form.rank >= own.rank) continue;
    if (const auto plainer = recast(now, form)) offer(*plainer);
  }
  if (own.has(Operand::result)) but([](Statement& s) { s.target = no_variable; });
  if (own.has(Operand::value)) but([](Statement& s) { s.source = s.key = no_variable; });
  if (own.has(Operand::as, Operand::via)) but([](Statement& s) { s.word = no_word; });
  if (own.has(Operand::weakness))
    offer({.target = now.target, .shape = now.shape, .word = now.word});
  if (!own.has(Operand::shape)) return edits;
  but([&](Statement& s) { s.shape = {Kind::byte_array, 0, now.shape.bytes}; });
  but([&](Statement& s) { s.shape = {Kind::ref_array, now.shape.refs, 0}; });
  for (const Kind kind : {Kind::byte_array, Kind::ref_array}) {
    but([&](Statement& s) {
      resize_object(s.shape = {kind}, draft.layout.size_of(now.shape), draft.layout);
    });
  }
  return edits;
}

// Another variable stands for the one that a statement assigns, and then the statement may go.
Edits merge_variables(const Draft& draft, Stretch statement) {
  const std::size_t index = statement.first;
  const Statement& now = draft.statements[index];
  const Variable from = now.target;
  Edits edits;
  if (from == no_variable || !assigns(now.op)) return edits;
  if (now.op == Op::assign && now.source != no_variable)
    edits.emplace_back([=](Scenario& s) { drop_alias(s, index); });
  std::set<Variable> seen{from, no_variable};
  for (std::size_t other = index; other-- > draft.near(index).first;) {
    const Statement& earlier = draft.statements[other];
    const Variable to = earlier.target;
    if (!assigns(earlier.op) || !seen.insert(to).second) continue;
    const auto merge = [=](Scenario& s) {
      erase_statements(s, index);
      rename(s, index, from, to);
    };
    edits.emplace_back(merge);
    // One object may do for both, in the shape of the later one.
    if (now.op == Op::allocate && earlier.op == Op::allocate) {
      edits.emplace_back([=](Scenario& s) {
        s.statements[other] = s.statements[index];
        s.statements[other].target = to;
        merge(s);
      });
    }
    edits.emplace_back([=](Scenario& s) { rename(s, index, from, to); });
  }
  return edits;
}

}  // namespace tenure

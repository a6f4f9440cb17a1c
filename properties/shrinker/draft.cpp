#include "tenure/properties/shrinker/draft.hpp"

#include <algorithm>

namespace tenure {

Draft::Draft(const Scenario& its_scenario, const Profile& subject, bool keep_policy)
    : scenario(its_scenario),
      statements(scenario.statements),
      profile(subject),
      layout(profile.layout),
      word(std::max(word_bytes, layout.alignment)),
      any_capacities(!profile.has(TENURE_IS_JVM)),
      any_start(any_capacities && profile.follows_model()),
      any_policy((!keep_policy || profile.claims == 0) && !profile.policy) {
  std::vector<std::uint64_t> rounds{1};
  for (const Statement& each : statements) {
    if (each.op == Op::end) rounds.pop_back();
    times.push_back(rounds.back());
    if (each.op == Op::repeat) rounds.push_back(rounds.back() * each.amount);
  }
}

Stretch Draft::extent_of(std::size_t index) const {
  std::size_t end = index + 1;
  for (int depth = statements[index].op == Op::repeat ? 1 : 0; depth > 0; ++end) {
    if (is_brace(statements[end].op)) depth += statements[end].op == Op::repeat ? 1 : -1;
  }
  return {index, end};
}

std::vector<Statement> Draft::copy_of(Stretch stretch) const {
  return {statements.data() + stretch.first, statements.data() + stretch.end};
}

Stretch Draft::near(std::size_t index) const {
  constexpr std::size_t reach = 12;
  return {index - std::min(index, reach), std::min(index + reach + 1, statements.size())};
}

Bytes Draft::bytes_of(std::size_t index) const {
  const Statement& statement = statements[index];
  return statement.op == Op::allocate ? layout.size_of(statement.shape) * times[index] : 0;
}

std::vector<Statement> Draft::collections() const {
  std::vector<Statement> all;
  for (const Form& form : forms) {
    if (!form.spelling.starts_with("gc ") || !profile.can(form.needs)) continue;
    all.push_back({.op = form.op});
    if (form.has(Operand::work)) all.push_back({.op = form.op, .amount = 1024});
  }
  return all;
}

std::vector<Statement> loop_of(std::uint64_t rounds, std::vector<Statement> body) {
  body.insert(body.begin(), {.op = Op::repeat, .amount = rounds});
  body.push_back({.op = Op::end});
  return body;
}

void replace_stretch(Scenario& scenario, Stretch stretch, const std::vector<Statement>& with) {
  erase_statements(scenario, stretch.first, stretch.size());
  scenario.statements.insert(
      scenario.statements.begin() + static_cast<std::ptrdiff_t>(stretch.first), with.begin(),
      with.end());
}

}  // namespace tenure

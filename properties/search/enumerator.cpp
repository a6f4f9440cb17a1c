#include "tenure/properties/search/enumerator.hpp"

#include <algorithm>
#include <span>
#include <utility>

#include "tenure/properties/checker/reuse.hpp"
#include "tenure/properties/generator/domains.hpp"

namespace tenure {

Enumerator::Enumerator(const Plan& plan, Exclusions exclusions, std::size_t length)
    : profile_(plan.profile),
      exclusions_(std::move(exclusions)),
      alphabet_(alphabet_for(plan)),
      length_(length),
      prefixes_{{Graph(Alphabet::variables, profile_.layout)}} {
  for (const Settings& heap : std::exchange(alphabet_.heaps, {})) {
    Scenario empty{heap};
    exclusions_.apply(empty, 0);
    opening_ = empty.statements;
    if (std::ranges::count(alphabet_.heaps, empty.settings) == 0)
      alphabet_.heaps.push_back(empty.settings);
  }
  std::erase_if(alphabet_.statements, [&](const Statement& each) {
    Scenario alone{.statements = opening_};
    alone.statements.push_back(each);
    return !exclusions_.allow(alone);
  });
}

Enumerator::Enumerator(const Plan& plan, Exclusions exclusions, const Bookmark& start)
    : Enumerator(plan, std::move(exclusions), start.path.size() - 1) {
  for (const std::uint32_t choice : start.path) push(choice);
}

Scenario Enumerator::scenario() const {
  Scenario scenario{.settings = alphabet_.heaps[path_.front()], .statements = opening_};
  scenario.statements.reserve(length_);
  for (const std::uint32_t choice : std::span(path_).subspan(1)) {
    const Statement& statement = scenario.statements.emplace_back(alphabet_.statements[choice]);
    if (statement.target == scenario.variables.limit())
      scenario.variables.push_back(Alphabet::variables[statement.target]);
  }
  add_reuse(scenario, profile_);
  return scenario;
}

bool Enumerator::next() {
  for (std::uint32_t choice = path_.empty() ? 0 : pop() + 1; path_.size() <= length_;) {
    if (choice < (path_.empty() ? alphabet_.heaps.size() : alphabet_.statements.size())) {
      choice = push(choice) ? 0 : choice + 1;
    } else if (!path_.empty()) {
      choice = pop() + 1;
    } else {
      ++length_;
      return false;
    }
  }
  return true;
}

bool Enumerator::may_follow(const Prefix& prefix, const Statement& statement) const {
  const Graph& graph = prefix.graph;
  const Form& form = form_of(statement.op);
  const auto is_used = [&](Variable each) { return each == no_variable || each < prefix.unused; };
  const bool is_next = statement.target == prefix.unused && !form.has(Operand::holder);
  if (!is_used(statement.source) || !is_used(statement.key)) return false;
  if (!is_used(statement.target) && !is_next) return false;
  // Once the collector has had a say in what the variables hold, only a run can tell.
  if (graph.is_open_ended()) return true;
  // To read an empty weak root has no effect, but is a call all the same.
  if (statement.source != no_variable && form.source != Domain::weak_root &&
      !is_in(form.source, statement.source, graph))
    return false;
  if (statement.key != no_variable && !is_in(Domain::object, statement.key, graph)) return false;
  if (form.has(Operand::holder) && !is_in(form.holder, statement.target, graph)) return false;
  return !graph.obstacle(statement) && !profile_.obstacle(statement, graph);
}

const Enumerator::Prefix& Enumerator::prefix() {
  if (prefixes_.size() == path_.size()) return prefixes_.back();
  Prefix& longer = prefixes_.emplace_back(Prefix(prefixes_.back()));
  const Statement& last = alphabet_.statements[path_.back()];
  if (last.target == longer.unused) ++longer.unused;
  Graph& graph = longer.graph;
  if (graph.is_open_ended()) return longer;
  last.op == Op::allocate ? graph.finish_new(last.target, graph.begin_new(last))
                          : graph.apply(last);
  return longer;
}

bool Enumerator::push(std::uint32_t choice) {
  if (!path_.empty() && !may_follow(prefix(), alphabet_.statements[choice])) return false;
  path_.push_back(choice);
  // What is excluded from a scenario is excluded from any that starts with it.
  if (exclusions_.empty() || exclusions_.allow(scenario())) return true;
  pop();
  return false;
}

std::uint32_t Enumerator::pop() {
  const std::uint32_t choice = path_.back();
  path_.pop_back();
  if (prefixes_.size() > std::max<std::size_t>(path_.size(), 1)) prefixes_.pop_back();
  return choice;
}

}  // namespace tenure

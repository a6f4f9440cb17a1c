#include "tenure/java/listing/script.hpp"

#include <fmt/format.h>

#include <functional>

namespace tenure::java {

std::string_view Script::reserve(std::string_view name) {
  std::string free(name);
  for (int number = 2; taken_.contains(free) || program_.has(free); ++number)
    free = fmt::format("{}${}", name, number);
  return share(*names_.insert(free).first);
}

// The JVM has a copy on its stack, and the scenario has only the variable.
std::string_view Script::operand(const Value& value) const {
  if (value.variable.empty() || value.variable[0] == '$') return value.variable;
  for (const Step& step : std::span(steps_).subspan(value.read_at)) {
    if (step.target == value.variable && step.source != step.target && assigns(step.statement.op))
      throw refusal(at, "a statement that changes a variable which it has read", "split it in two");
  }
  return value.variable;
}

bool Script::was_just_made(const Value& value) const {
  return value.is_temporary && value.read_at == steps_.size();
}

void Script::add(const Statement& statement, const Value& target, const Value& source) {
  steps_.push_back({statement, operand(target), operand(source), at});
  discard(source);
  if (!assigns(statement.op)) discard(target);
}

Value Script::produce(const Statement& statement, const Known& known, const Value& source) {
  Value made{known, reserve(fmt::format("${}", purpose)), true, steps_.size() + 1};
  add(statement, made, source);
  return made;
}

void Script::assign(std::string_view variable, const Value& value) {
  if (was_just_made(value)) {
    steps_.back().target = variable;
    give_up(value.variable);
  } else if (variable != value.variable) {
    add({.op = Op::assign}, {{}, variable, false, size()}, value);
  }
}

void Script::discard(const Value& value) {
  if (!value.is_temporary) return;
  if (was_just_made(value) && steps_.back().statement.op == Op::allocate) {
    steps_.back().target = {};
  } else {
    end_local(value.variable);
  }
  give_up(value.variable);
}

Value Script::hold(const Value& value, bool its_own) {
  const bool is_held = its_own ? value.is_temporary : value.variable.starts_with('$');
  return is_held || value.variable.empty() ? value : produce({.op = Op::assign}, value, value);
}

void Script::end_local(std::string_view variable) {
  steps_.push_back({{.op = Op::assign}, variable, {}, at, true});
}

void Script::repeat(std::size_t first, std::uint64_t rounds) {
  if (first == steps_.size() || rounds == 1) return;
  steps_.insert(steps_.begin() + static_cast<std::ptrdiff_t>(first),
                {{.op = Op::repeat, .amount = rounds}, {}, {}, at});
  add({.op = Op::end});
}

void Script::keep_last_locals() {
  const auto ends = std::find_if_not(steps_.rbegin(), steps_.rend(), std::mem_fn(&Step::is_end));
  const auto is_local = [](const Step& step) { return step.target[0] != '$'; };
  steps_.erase(std::remove_if(ends.base(), steps_.end(), is_local), steps_.end());
}

void Script::flush() {
  for (auto& [statement, target, source, place, is_end] : steps_) {
    if (!source.empty()) statement.source = program_.assigned(place, source);
    if (!target.empty()) {
      statement.target =
          assigns(statement.op) ? program_.assign(place, target) : program_.assigned(place, target);
    }
    program_.move_to(place);
    program_.add(statement);
  }
  steps_.clear();
}

}  // namespace tenure::java

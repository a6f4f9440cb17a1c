#include "tenure/java/listing/variables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

namespace tenure::java {

// A local keeps its name, unless a field or a caller's local has it: then it is `a$2`.
void Variables::declare(std::string_view name) {
  if (!scope.is_local) {
    taken_.insert(name);
    return;
  }
  std::string free(name);
  const auto is_taken = [&] {
    return taken_.contains(free) || (program_.has(free) && !local_names_.contains(free));
  };
  for (int number = 2; is_taken(); ++number) free = fmt::format("{}${}", name, number);
  declared_.emplace_back(*local_names_.insert(free).first);
  taken_.insert(declared_.back());
  scope.locals[name] = declared_.back();
  scope.constants.erase(name);
}

void Variables::declare_length(std::string_view name, std::uint32_t length) {
  if (assignments_[name] != 1) return;
  scope.constants[*dotted_names_.insert(fmt::format("{}.length", name)).first] = length;
}

void Variables::declare_qualified(std::string_view name) {
  if (scope.is_local || class_name.empty()) return;
  const std::uint64_t value = scope.constants.at(name);
  scope.constants[*dotted_names_.insert(fmt::format("{}.{}", class_name, name)).first] = value;
}

void Variables::skip_class(Scanner& in) const {
  Scanner after = in;
  if (!class_name.empty() && after.take_name() == class_name && after.accept('.') &&
      !scope.locals.contains(after.peek_name())) {
    in = after;
  }
}

void Variables::count_assignments(Scanner listing, std::size_t end) {
  while (listing.offset() < end) {
    const std::string_view name = listing.peek_name();
    skip_token(listing);
    skip_dimensions(listing);
    if (listing.peek() == '=') ++assignments_[name];
  }
}

std::string_view Variables::name_at(const Scanner& at) const {
  const auto local = scope.locals.find(at.peek_name());
  return local != scope.locals.end() ? local->second : at.peek_name();
}

Variable Variables::assigned(const Scanner& at) const { return program_.assigned(at, name_at(at)); }

Variable Variables::assign(const Scanner& at) {
  const Variable variable = program_.assign(at, name_at(at));
  if (scope.locals.contains(at.peek_name()) && is_held_.insert(variable).second) {
    held_.push_back(variable);
  }
  return variable;
}

Variable Variables::temporary(const Scanner& at) { return program_.assign(at, "$element"); }

void Variables::add(const Statement& statement, const Scanner& at) {
  if (doubt_ && (statement.op == Op::allocate || statement.op == Op::gc_full)) {
    doubt_->second.fail(
        "whether a variable that is first assigned in this block keeps its object after it is up "
        "to javac: say which, by declaring it before the block with `= null`, and setting it to "
        "null where the object should die");
  }
  for (const auto& [variable, where] : dead_) {
    const Statement clear{.op = Op::assign, .target = variable};
    if (clear == last_) continue;
    program_.move_to(where);
    program_.add(clear);
  }
  dead_.clear();
  program_.move_to(at);
  program_.add(last_ = statement);
  if (statement.op == Op::allocate) made_ = statement.target;
  is_null_.erase(statement.target);
  if (statement.op == Op::assign && statement.source == no_variable)
    is_null_.insert(statement.target);
}

void Variables::doubt(Mark mark, const Scanner& at) {
  const auto is_null = [&](Variable variable) { return is_null_.contains(variable); };
  if (std::ranges::all_of(std::span(held_).subspan(mark.held), is_null)) return;
  if (!doubt_ || mark.held < doubt_->first.held) doubt_.emplace(mark, at);
}

void Variables::release(Mark mark, const Scanner& at) {
  if (doubt_ && mark.held <= doubt_->first.held) doubt_.reset();
  for (; declared_.size() > mark.declared; declared_.pop_back()) taken_.erase(declared_.back());
  for (; holds_since(mark); held_.pop_back()) {
    drop(held_.back(), at);
    is_held_.erase(held_.back());
  }
}

}  // namespace tenure::java

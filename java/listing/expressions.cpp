// Operators, names and assignments.
#include <fmt/format.h>

#include <array>
#include <cmath>
#include <utility>

#include "tenure/java/listing/interpreter.hpp"

// NOLINTBEGIN(misc-no-recursion): spend() limits the depth
namespace tenure::java {
namespace {

// From the weakest up. Only arithmetic needs its true strength. The first row may skip an operand.
constexpr auto operators = std::to_array<std::string_view>(
    {"? : || &&", "| ^ & == != < <= > >=", "<< >> >>>", "+ -", "* / %"});

std::size_t strength_of(std::string_view symbol) {
  const auto has_it = [&](std::string_view row) { return is_listed(symbol, row); };
  const auto* row = std::ranges::find_if(operators, has_it);
  return row == operators.end() ? 0 : row - operators.begin() + 1;
}

std::string_view operator_at(const Scanner& in) {
  std::string_view symbol = in.rest().substr(0, 3);
  while (!symbol.empty() && strength_of(symbol) == 0) symbol.remove_suffix(1);
  return symbol;
}

std::optional<Type> accept_cast(Scanner& in) {
  Scanner after = in;
  const std::optional<Type> type = after.accept('(') ? accept_type(after) : std::nullopt;
  if (!type || !after.accept(')')) return std::nullopt;
  if (!text::is_name_part(after.peek()) && after.peek() != '(') return std::nullopt;
  in = after;
  return type;
}

constexpr Value some_number{{{"int"}}};

}  // namespace

Value Interpreter::expression() {
  const Scanner at = in_;
  const Term first = operand();
  const std::string_view symbol = operator_at(in_);
  if (!in_.rest().substr(symbol.size()).starts_with('=')) return operation(load(first), {});
  if (first.slot == nullptr && !first.part) at.expected("a variable");
  script_.purpose = first.slot != nullptr ? first.slot->name : "element";
  in_.advance(symbol.size() + 1);
  ++nesting_;
  Value value = expression();
  --nesting_;
  if (!symbol.empty()) text_of(std::exchange(value, some_number));
  return store(first, value);
}

// Takes the operators that are stronger than the one that it comes `after`.
Value Interpreter::operation(Value left, std::string_view after) {
  for (std::string_view symbol; strength_of(symbol = operator_at(in_)) > strength_of(after);) {
    const Scanner at = in_;
    const std::size_t before = script_.size();
    in_.advance(symbol.size());
    Value right = operation(load(operand()), symbol);
    if (strength_of(symbol) == 1 && (script_.size() != before || !right.variable.empty()))
      throw refusal(at, "a choice between objects", "keep only the part that runs");
    for (Value* each : {&right, &left}) {
      if (symbol == "+") *each = text_of(*each);
      script_.discard(*each);
    }
    left = calculate(at, symbol, left, right);
    if (!is_number(left.type) && symbol == "+") garbage += 128;  // a String and its array
  }
  if (in_.peek_name() == "instanceof") throw refusal(in_, "`instanceof`", "leave the test out");
  return left;
}

Interpreter::Term Interpreter::operand() {
  const Scanner at = in_;
  ++nesting_;
  spend(1);
  Term term;
  if (in_.accept("++") || in_.accept("--")) {
    term = {store(operand(), some_number)};
  } else if (in_.accept('-') || in_.accept('!')) {
    term = {calculate(at, at.rest().substr(0, 1), {{"int"}, 0}, load(operand()))};
  } else if (const std::optional<Type> type = accept_cast(in_)) {
    term = {converted(load(operand()), *type)};
  } else {
    for (term = primary(); in_.peek() == '.' || in_.peek() == '[';) term = member(load(term));
    if (in_.accept("++") || in_.accept("--")) term = {store(term, some_number)};
  }
  --nesting_;
  return term;
}

Interpreter::Term Interpreter::primary() {
  const Scanner at = in_;
  if (const std::optional<Value> literal = accept_literal(in_)) return {*literal};
  if (in_.peek() == '{')
    throw refusal(at, "an array initializer", "use `new`, and then assign each");
  if (Scanner after = in_; after.peek() == '(' && (skip_brackets(after), after.accept("->")))
    throw refusal(at, "a lambda", "make it a method, and call that");
  if (in_.accept('(')) {
    const Value value = expression();
    in_.require(')');
    return {value};
  }
  const std::string_view name = in_.take_name();
  if (name.empty()) in_.expected("a value");
  if (name == "null") return {{{.is_null = true}}};
  if (name == "new") return {creation()};
  if (in_.peek() != '(') return name == "this" ? Term{frame_.self} : named(at);
  const std::vector<Value> given = arguments();
  for (const Class* owner = frame_.owner; owner != nullptr; owner = owner->outer) {
    if (const Member* method = find_method(owner, name, given.size()))
      return {call(*method, frame_.self, given)};
  }
  if (name == "super") return {};
  throw refusal(at, fmt::format("`{}(…)`", name),
                "the listing has no such method, so paste it in too");
}

Interpreter::Term Interpreter::named(const Scanner& at) {
  const std::string_view name = at.peek_name();
  spend(state_.locals.size() - frame_.first_local);
  for (std::size_t i = state_.locals.size(); i-- > frame_.first_local;) {
    if (state_.locals[i].name == name) return {{}, &state_.locals[i]};
  }
  for (const Class* owner = frame_.owner; owner != nullptr; owner = owner->outer) {
    if (const std::optional<Term> term = field(owner, name, frame_.self)) return *term;
  }
  if (const std::optional<Term> term = field(nullptr, name, {})) return *term;
  // As in a scenario, a variable needs no declaration.
  if (script_.scenario_has(name) || (in_.peek() == '=' && operator_at(in_).empty()))
    return {{}, &declare(name, {"var"}, true)};
  if (const auto size = name[0] == '_' ? text::parse_number(name.substr(1)) : std::nullopt)
    return {converted({{{}, static_cast<double>(*size)}}, {"int"})};
  if (in_.peek() == '.') return {{{{name}}}};  // a class or a package
  at.fail(fmt::format("no earlier statement declares or assigns '{}'", text::harmless(name)));
}

// An element, a field or a call.
Interpreter::Term Interpreter::member(const Value& whole) {
  if (whole.is_null) in_.fail("this is null, so the program ends in a NullPointerException");
  if (in_.accept('[')) {
    const Value index = expression();
    in_.require(']');
    if (whole.variable.empty()) return {whole};  // main's arguments
    Type type = whole.type.dimensions > 0 ? whole.type : Type{"Object", 1};
    --type.dimensions;
    return {whole, nullptr, type, is_followed(type) ? count(index) : 0};
  }
  in_.require('.');
  const Scanner at = in_;
  const std::string_view name = in_.take_name();
  if (in_.peek() == '(') return {method_call(at, whole)};
  if (const Class* owner = find_class(whole.type)) {
    if (const std::optional<Term> term = field(owner, name, whole)) return *term;
  }
  if (whole.variable.empty()) {  // a package's class, a nested class, or a field of the library
    const bool is_class = whole.type.name >= "a" || find_class({name}) != nullptr;
    return {{{is_class ? Type{name} : whole.type}}};
  }
  if (name != "length") at.fail("the listing declares no such field");
  script_.discard(whole);
  return {{{{"int"}, whole.number, whole.counters}}};
}

std::optional<Interpreter::Term> Interpreter::field(const Class* owner, std::string_view name,
                                                    const Value& self) {
  const auto found = state_.fields.find({owner, name});
  if (found == state_.fields.end()) return std::nullopt;
  Slot& slot = found->second;
  if (owner != nullptr) initialize(*owner);
  if (owner == nullptr || slot.field->is_static) return Term{{}, &slot};
  if (self.variable.empty()) in_.fail("this field needs an instance");
  return Term{self, &slot, slot.type, slot.field->index};
}

Value Interpreter::load(const Term& term) {
  if (term.slot == nullptr && !term.part) return term.value;
  Known known = term.slot != nullptr ? term.slot->known : Known{};
  if (!term.part) return {known, known.is_null ? "" : term.slot->variable, false, script_.size()};
  known = {*term.part, known.number, known.counters};
  if (is_followed(known.type))
    return script_.produce({.op = Op::load, .source_index = term.index}, known, term.value);
  script_.discard(term.value);
  return {known};
}

// A number, and anything of an instance's field, is known only for as long as it has one value.
Value Interpreter::store(const Term& term, const Value& value) {
  Slot element{{}, term.part.value_or(Type{})};
  Slot& slot = term.slot != nullptr ? *term.slot : element;
  const bool is_reference = value.is_null || !value.variable.empty();
  if (slot.type.name == "var" && !is_reference) {
    script_.give_up(std::exchange(slot.variable, {}));
    slot.type = value.type;
  }
  const bool is_object = is_followed(slot.type);
  if (!is_object && !value.variable.empty()) script_.at.fail("this variable cannot hold an object");
  const bool is_built = primitive_bytes(slot.type) == 0 && (!value.number || value.counters.any());
  if (!is_reference && (is_object || (term.part && is_built)))
    throw refusal(script_.at, "a String or a box as an object in the heap",
                  "use an array of its size");
  Known known = is_object ? value : converted({{{}, value.number, value.counters}}, slot.type);
  if (slot.since != 0 && (term.part ? known != slot.known : !is_object)) known = {slot.type};
  if (slot.is_shared && is_object) known = {.type = known.type, .referent = known.referent};
  slot.known = known;
  if (slot.since == 0) slot.since = std::max<std::size_t>(depth_, 1);
  if (slot.is_shared || slot.field != nullptr) {
    constants.erase(slot.name);
    if (is_number(slot.type) && known.number >= 0 && known.number == std::trunc(*known.number))
      constants[slot.name] = static_cast<std::uint64_t>(std::min(*known.number, 0x1p63));
  }
  if (!is_object) {
    script_.discard(term.value);
  } else if (term.part) {
    script_.add({.op = Op::store, .target_index = term.index}, term.value, value);
  } else {
    script_.assign(slot.variable, value);
  }
  return value.is_null ? value : term.part ? Value{} : load(term);
}

double Interpreter::constant(const Value& value) {
  if (!value.number || !is_number(value.type)) {
    throw refusal(script_.at, "a size, an index or a bound that is no constant",
                  "write the number, or a name that is assigned only once");
  }
  used_ |= value.counters;
  return *value.number;
}

std::uint32_t Interpreter::count(const Value& value) {
  const double number = constant(value);
  if (number < 0 || number > max_array_length || number != std::trunc(number))
    script_.at.fail(fmt::format("{} is no whole number from 0 to {}", number, max_array_length));
  return static_cast<std::uint32_t>(number);
}

}  // namespace tenure::java
// NOLINTEND(misc-no-recursion)

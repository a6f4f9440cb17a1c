#include "tenure/java/listing/actions.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "tenure/scenario/limits.hpp"
#include "tenure/scenario/text/statement_reader.hpp"

namespace tenure::java {
namespace {

using text::harmless;

struct Primitive {
  std::string_view name;
  std::uint32_t bytes;
};
constexpr auto wide_primitives = std::to_array<Primitive>({
    {"boolean", 1},
    {"char", 2},
    {"short", 2},
    {"int", 4},
    {"float", 4},
    {"long", 8},
    {"double", 8},
});

// Takes names with dots between, such as "System.gc", and the '(' must follow.
bool accept_call(Scanner& in, std::initializer_list<std::string_view> path) {
  Scanner after = in;
  for (const std::string_view& name : path) {
    if (&name != path.begin() && !after.accept('.')) return false;
    if (name.empty() ? after.take_name().empty() : !after.accept_word(name)) return false;
  }
  if (after.peek() != '(') return false;
  in = after;
  return true;
}

bool accept_waiting(Scanner& in) {
  return accept_call(in, {"Thread", "sleep"}) || in.accept("Thread.currentThread().sleep") ||
         accept_call(in, {"java", "util", "concurrent", "TimeUnit", "", "sleep"}) ||
         accept_call(in, {"TimeUnit", "", "sleep"}) || accept_call(in, {"System", "in", "read"});
}

// Passes `NAME = LITERAL`, for a value that can be printed and is no size: a text, a fraction, a
// negative number.
bool accept_other_constant(Scanner& in) {
  Scanner after = in;
  if (after.take_name().empty() || !after.accept('=')) return false;
  do {
    after.accept('-');
    const bool is_literal = text::is_digit(after.peek()) || after.peek() == '"' ||
                            after.peek() == '\'' || is_listed(after.peek_name(), "true false");
    if (!is_literal) return false;
    skip_token(after);
  } while (after.accept('.') || after.accept('+'));
  if (after.peek() != ';' && after.peek() != ',') return false;
  in = after;
  return true;
}

// E-books lose the space in `static final int _1MB`.
bool accept_clinging_int(Scanner& in) {
  Scanner after = in;
  if (!skip_modifiers(after) || !after.peek_name().starts_with("int_")) return false;
  after.accept("int");
  in = after;
  return true;
}

bool is_at_declaration(Scanner in) {
  skip_modifiers(in);
  return accept_type(in) && !in.peek_name().empty();
}

class Action {
 public:
  Action(Scanner& in, Variables& variables, bool in_listing)
      : in_(in), at_(in), variables_(variables), in_listing_(in_listing) {}

  std::optional<Shape> read() {
    variables_.skip_class(in_);
    Scanner after = in_;
    const std::string_view name = after.take_name();
    if (name == "new") {
      add(read_value());
    } else if (accept_clinging_int(in_)) {
      read_constant(width());
    } else if (is_at_declaration(in_)) {
      read_declaration();
    } else if (after.peek() == '=' && !name.empty()) {
      read_assignment({});
    } else if (after.peek() == '[') {
      read_store();
    } else if (after.peek() == '.') {
      read_call();
    } else {
      refuse_java(at_);
    }
    return allocated_;
  }

 private:
  void read_declaration() {
    skip_modifiers(in_);
    const Type type = accept_type(in_).value_or(Type{});
    do {
      const Scanner name = in_;
      Scanner after = in_;
      if (after.take_name().empty()) in_.expected("a variable");
      const bool is_array = type.dimensions + skip_dimensions(after) > 0;
      const bool is_whole = is_listed(type.name, "int Integer long");
      Scanner value = after;
      const bool is_other = is_whole
                                ? value.accept('=') && value.peek() == '-'
                                : is_listed(type.name, "String boolean char short float double");
      if (in_listing_ && !is_array && is_other && accept_other_constant(in_)) {
        variables_.scope.constants.erase(name.peek_name());
        continue;
      }
      if (!is_array && is_whole) {
        read_constant(is_listed(type.name, "long") ? text::Width::full : width());
        continue;
      }
      if (!is_array && !is_listed(type.name, "Object var byte")) refuse_java(at_);
      variables_.declare(name.peek_name());
      in_ = after;
      if (in_.accept('=')) {
        read_assignment({name});
        if (length_) variables_.declare_length(name.peek_name(), *std::exchange(length_, {}));
      } else if (in_listing_ && !variables_.scope.is_local) {
        add({.op = Op::assign, .target = variables_.assign(name)});
      }
    } while (in_.accept(','));
  }

  // _1MB = 1024 * 1024
  void read_constant(text::Width width) {
    const Scanner at = in_;
    const std::string_view name = in_.take_name();
    text::Constants& constants = variables_.scope.constants;
    if (!in_.accept('=')) {
      if (!in_listing_) in_.expected("'='");
      constants.erase(name);
      return;
    }
    const std::uint64_t value = read_expression(in_, constants, width);
    if (in_listing_) constants.erase(name);  // a local may hide a field
    if (constants.try_emplace(name, value).first->second != value) {
      at.fail(fmt::format("the constant '{}' already has another value", harmless(name)));
    }
    variables_.declare_qualified(name);
    if (constants.size() > max_variables) {
      at.fail(fmt::format("a scenario has at most {} constants", max_variables));
    }
  }

  // `a = b = VALUE` is `b = VALUE` and then `a = b`.
  void read_assignment(std::vector<Scanner> targets) {
    for (Scanner after = in_; !after.take_name().empty() && after.accept('='); in_ = after) {
      if (in_listing_ && variables_.scope.constants.contains(in_.peek_name())) {
        in_.fail("a number keeps the value that it was declared with, but for a loop's counter");
      }
      targets.push_back(in_);
    }
    Statement statement = read_value();
    const bool is_null = statement.op == Op::assign && statement.source == no_variable;
    for (; !targets.empty(); targets.pop_back()) {
      statement.target = variables_.assign(targets.back());
      add(statement);
      if (!is_null) statement = {.op = Op::assign, .source = statement.target};
    }
  }

  void read_store() {
    Statement store{.op = Op::store, .target = read_variable(), .target_index = read_index()};
    in_.require('=');
    if (text::is_digit(in_.peek())) refuse_java(at_);
    Statement value = read_value();
    if (value.op == Op::assign) {
      store.source = value.source;
      return add(store);
    }
    store.source = value.target = variables_.temporary(at_);
    add(value);
    add(store);
    variables_.drop(store.source, at_);
  }

  void read_call() {
    if (accept_printing(in_) || accept_waiting(in_)) return read_idle_arguments();
    const Scanner receiver = in_;
    Statement call{.op = Op::gc_full};
    if (accept_call(in_, {"", "hashCode"})) {
      in_.require('(');
      call = {.op = Op::hash, .source = variables_.assigned(receiver)};
    } else if (accept_call(in_, {"System", "identityHashCode"})) {
      in_.require('(');
      call = {.op = Op::hash, .source = read_variable()};
    } else if (accept_call(in_, {"System", "arraycopy"})) {
      const auto read_next_number = [&] {
        in_.require(',');
        return read_count("an index or a count");
      };
      in_.require('(');
      call = {.op = Op::copy, .source = read_variable(), .source_index = read_next_number()};
      in_.require(',');
      call.target = read_variable();
      call.target_index = read_next_number();
      call.amount = read_next_number();
    } else if (accept_call(in_, {"System", "gc"}) ||
               (accept_call(in_, {"Runtime", "getRuntime"}) && in_.accept("().gc"))) {
      in_.require('(');
    } else if (in_listing_) {
      refuse_java(at_);
    } else {
      at_.fail(
          "the only calls are System.gc, System.arraycopy, System.identityHashCode, hashCode, "
          "printing and sleeping; an instance's references are p[0], p[1] and so on");
    }
    in_.require(')');
    add(call);
  }

  // They must leave the heap alone, except that printing an object takes its hash.
  void read_idle_arguments() {
    constexpr std::string_view harmless_calls =
        "currentTimeMillis nanoTime getRuntime freeMemory totalMemory maxMemory format valueOf "
        "hashCode identityHashCode toHexString";
    Scanner in = in_.joining_lines();
    const std::size_t end = skip_brackets(in_);
    for (char before = ' '; in.offset() < end;) {
      const Scanner token = in;
      const std::string_view name = in.peek_name();
      const auto is_next = [&](std::string_view symbols) { return in.rest().starts_with(symbols); };
      if (is_next("++") || is_next("--")) refuse_java(token);
      skip_token(in);
      const bool assigns = is_next("=") && !is_next("==");
      if (!name.empty()) {
        if (name == "new" || assigns || (is_next("(") && !is_listed(name, harmless_calls))) {
          refuse_java(token);
        }
        const bool only_looks =
            is_next(".length") || is_next("[") || is_next("==") || is_next("!=");
        if (before != '.' && before != '=' && !only_looks && variables_.is_variable(token)) {
          add({.op = Op::hash, .source = variables_.assigned(token)});
        }
      }
      before = token.peek();
    }
  }

  // The right side of an assignment, as a statement that lacks its target.
  Statement read_value() {
    if (Scanner cast = in_; cast.accept('(') && accept_type(cast) && cast.accept(')')) in_ = cast;
    variables_.skip_class(in_);
    Scanner after = in_;
    const std::string_view word = after.take_name();
    if (word == "new" || word == "null") in_ = after;
    if (word == "new") return {.op = Op::allocate, .shape = allocated_.emplace(read_shape())};
    if (word == "null") return {.op = Op::assign};
    if (after.peek() == '(' || after.peek() == '.') refuse_java(in_);
    const Variable source = read_variable();
    if (in_.peek() != '[') return {.op = Op::assign, .source = source};
    return {.op = Op::load, .source = source, .source_index = read_index()};
  }

  // An array of any primitive type is a byte array of the same size.
  Shape read_shape() {
    const Scanner at = in_;
    const std::string_view type = in_.take_name();
    if (is_listed(type, "object") && in_.peek() == '(') {
      return text::read_shape(in_ = at, variables_.scope.constants);
    }
    if (!in_.accept('[') || in_.peek() == ']') refuse_java(at);
    const std::uint32_t length = length_.emplace(read_count("an array's length"));
    in_.require(']');
    if (skip_dimensions(in_) > 0) return {Kind::ref_array, length, 0};
    if (in_.peek() == '[') in_.fail("give only the first length here, and make each row in a loop");
    if (is_listed(type, "byte") && type != "Byte") return {Kind::byte_array, 0, length};
    const auto* primitive = std::ranges::find(wide_primitives, type, &Primitive::name);
    if (primitive == wide_primitives.end()) return {Kind::ref_array, length, 0};
    if (length > max_array_length / primitive->bytes) {
      at.fail(fmt::format("an array holds at most {} bytes", max_array_length));
    }
    return {Kind::byte_array, 0, length * primitive->bytes};
  }

  Variable read_variable() {
    variables_.skip_class(in_);
    const Variable variable = variables_.assigned(in_);
    in_.take_name();
    return variable;
  }

  std::uint32_t read_count(std::string_view what) {
    return read_at_most(in_, variables_.scope.constants, max_array_length, what, width());
  }

  std::uint32_t read_index() {
    in_.require('[');
    const std::uint32_t index = read_count("an index");
    in_.require(']');
    return index;
  }

  [[nodiscard]] text::Width width() const {
    return in_listing_ ? text::Width::java_int : text::Width::full;
  }
  void add(const Statement& statement) { variables_.add(statement, at_); }

  Scanner& in_;
  const Scanner at_;
  Variables& variables_;
  bool in_listing_;
  std::optional<Shape> allocated_;
  std::optional<std::uint32_t> length_;  // of the array that was allocated last, in elements
};

}  // namespace

void refuse_java(const Scanner& at) {
  at.fail(
      "Tenure cannot run this: a listing may have arrays, constants, counted `for` loops, calls of "
      "its own methods without parameters, System.gc, printing and sleeping");
}

bool accept_printing(Scanner& in) {
  return accept_call(in, {"System", "out", ""}) || accept_call(in, {"System", "err", ""}) ||
         accept_call(in, {"IO", "println"});
}

std::optional<Shape> read_action(Scanner& in, Variables& variables, bool in_listing) {
  return Action(in, variables, in_listing).read();
}

}  // namespace tenure::java

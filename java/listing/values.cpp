#include "tenure/java/listing/values.hpp"

#include <array>
#include <charconv>
#include <cmath>

#include "tenure/scenario/text/numbers.hpp"

namespace tenure::java {
namespace {

struct Primitive {
  std::string_view names;  // its own and its box's
  std::uint32_t bytes;
  double limit = 0;  // of a whole number, as far as a double holds it exactly
};

// Arithmetic has the type of the later operand, and at least int.
constexpr auto primitives = std::to_array<Primitive>({
    {"boolean", 1},
    {"byte", 1, 0x1p7},
    {"char Character", 2, 0x1p15},
    {"short", 2, 0x1p15},
    {"int Integer", 4, 0x1p31},
    {"long", 8, 0x1p53},
    {"float", 4},
    {"double", 8},
});

const Primitive* primitive_of(Type type) {
  const auto is_it = [&](const Primitive& each) { return is_listed(type.name, each.names); };
  const auto* found = std::ranges::find_if(primitives, is_it);
  return type.dimensions == 0 && found != primitives.end() ? found : nullptr;
}

std::optional<double> result_of(std::string_view symbol, double left, double right) {
  if (symbol == "+") return left + right;
  if (symbol == "-") return left - right;
  if (symbol == "*") return left * right;
  if (symbol == "/" && right != 0) return left / right;
  if (symbol == "%" && right != 0) return std::fmod(left, right);
  if (symbol == "<<" && right >= 0) return left * std::exp2(right);
  if (symbol == ">>" && right >= 0 && right < 32) return std::floor(left / std::exp2(right));
  return std::nullopt;
}

}  // namespace

bool is_number(Type type) { return primitive_of(type) != nullptr; }

std::uint32_t primitive_bytes(Type type) {
  const Primitive* primitive = primitive_of(type);
  return primitive != nullptr && type.name[0] >= 'a' ? primitive->bytes : 0;
}

bool is_followed(Type type) {
  return type.dimensions > 0 ||
         (!is_number(type) && !is_listed(type.name, "String Runtime Thread"));
}

Value converted(Value value, Type type) {
  if (type == Type{"Object"}) return value;
  std::optional<double>& number = value.number;
  const Primitive* primitive = primitive_of(value.type = type);
  if (number && is_listed(type.name, "float")) number = static_cast<float>(*number);
  if (number && primitive != nullptr && primitive->limit != 0) {
    number = std::trunc(*number);
    if (!(std::abs(*number) < primitive->limit)) number.reset();
  }
  return value;
}

Value calculate(const Scanner& at, std::string_view symbol, const Known& left, const Known& right) {
  Known result{{"int"}, {}, left.counters | right.counters};
  const bool is_known = left.number && right.number;
  if (!is_number(left.type) || !is_number(right.type))
    return {{{"String"}, is_known ? std::optional(0.0) : std::nullopt, result.counters}};
  for (const Type type : {left.type, symbol == "<<" ? left.type : right.type}) {
    if (primitive_of(type) > primitive_of(result.type)) result.type = type;
  }
  if (is_known) result.number = result_of(symbol, *left.number, *right.number);
  const Value value = converted({result}, result.type);
  if (result.number && !value.number && result.type.name == "int")
    at.fail("this overflows Java's int: write the number that is meant");
  return value;
}

std::optional<Value> accept_literal(Scanner& in) {
  const std::string_view rest = in.rest();
  if (text::is_one_of(in.peek(), "\"'") || is_listed(in.peek_name(), "true false")) {
    skip_token(in);
    return rest[0] == '"' ? Value{{{"String"}, 0}} : Value{{{"char"}}};
  }
  if (!text::is_digit(in.peek())) return std::nullopt;
  const std::string_view word =
      text::prefix_of(rest, [](char c) { return text::is_name_part(c) || c == '.'; });
  double number = 0;
  const std::string_view suffix(std::from_chars(word.begin(), word.end(), number).ptr, word.end());
  if (!text::parse_number(word) && (suffix.empty() || is_listed(suffix, "f d"))) {
    in.advance(word.size());
    return converted({{{}, number}}, {is_listed(suffix, "f") ? "float" : "double"});
  }
  number = static_cast<double>(text::read_number(in));
  const bool is_long = number >= 0x1p31 || text::to_lower(word.back()) == 'l';
  return converted({{{}, number}}, {is_long ? "long" : "int"});
}

}  // namespace tenure::java

// What the reader knows of a value, and Java's arithmetic on what it knows.
#pragma once

#include <bitset>

#include "tenure/java/listing/tokens.hpp"
#include "tenure/scenario/limits.hpp"

namespace tenure::java {

// One bit for each depth of loop.
using Counters = std::bitset<max_repeat_depth + 1>;

struct Known {
  Type type;
  std::optional<double> number = {};  // its value, or an array's length. A constant text has 0
  Counters counters = {};             // those that the number comes from
  bool is_null = false;
  Type referent = {};  // of a WeakReference

  bool operator==(const Known&) const = default;
};

// An object is in one of the scenario's variables. Numbers and texts are in none.
struct Value : Known {
  std::string_view variable = {};
  bool is_temporary = false;  // the variable stands for the JVM's operand stack
  std::size_t read_at = 0;    // among the statements
};

// The same object, for a use that leaves its temporary as it is.
inline Value borrowed(Value value) {
  value.is_temporary = false;
  return value;
}

// A primitive or a box.
bool is_number(Type type);
// 0 for any other type.
std::uint32_t primitive_bytes(Type type);
// Whether the scenario has the objects of this type. It has no boxes and no Strings.
bool is_followed(Type type);

// As a cast does.
Value converted(Value value, Type type);
Value calculate(const Scanner& at, std::string_view symbol, const Known& left, const Known& right);
// A number, a text, a character, true or false.
std::optional<Value> accept_literal(Scanner& in);

}  // namespace tenure::java

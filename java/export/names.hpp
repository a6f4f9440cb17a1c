// How a scenario's names and numbers are spelled in Java.
#pragma once

#include <set>
#include <string>
#include <string_view>

#include "tenure/scenario/scenario.hpp"

namespace tenure::java {

// Plain ASCII for a // comment. Java reads an escape that starts with a backslash even there.
std::string comment_text(std::string_view text);

// The file's own name if a class can have it, and otherwise Scenario.
std::string main_class_name(const std::string& file_stem);

// Each name and number takes room in the class file. These throw InputError when it runs out.
class Names {
 public:
  explicit Names(const By<Variable, std::string>& variables) : variables_(variables) {}

  std::string variable(Variable variable);
  std::string number(std::uint64_t number);
  std::string type(Shape shape);
  // Element or field `index` of a variable that holds an object of this shape.
  std::string element(Variable holder, Shape shape, std::uint32_t index);
  std::string new_method(std::string_view kind);

 private:
  std::string counted(std::string name);

  const By<Variable, std::string>& variables_;
  std::set<std::string> used_;
  std::size_t methods_ = 0;
};

}  // namespace tenure::java

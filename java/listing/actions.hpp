// Java's simple statements: declarations, assignments and the library calls that have a meaning.
#pragma once

#include "tenure/java/listing/variables.hpp"

namespace tenure::java {

[[noreturn]] void refuse_java(const Scanner& at);

bool is_at_declaration(Scanner in);
// Takes `System.out.println` or the like, up to its '('.
bool accept_printing(Scanner& in);

// Reads one, up to its semicolon.
class Action {
 public:
  // Only in a listing is a field null until it is assigned, and a number never assigned again.
  Action(Scanner& in, Variables& variables, bool in_listing)
      : in_(in), at_(in), variables_(variables), in_listing_(in_listing) {}

  // Returns the shape that it allocated last, if any.
  std::optional<Shape> read();

 private:
  void read_declaration();
  void read_constant(text::Width width);
  void read_assignment(std::vector<Scanner> targets);
  void read_store();
  void read_call();
  void read_idle_arguments();
  Statement read_value();
  Shape read_shape();
  Variable read_variable();
  std::uint32_t read_count(std::string_view what);
  std::uint32_t read_index();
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

}  // namespace tenure::java

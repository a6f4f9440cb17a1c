// The small reads of Java's grammar.
#pragma once

#include <optional>

#include "tenure/scenario/text/scanner.hpp"

namespace tenure::java {

using text::Scanner;

// Whether `word` is in a list such as "byte short int", in any letter case.
bool is_listed(std::string_view word, std::string_view list);

// Of the string or character that starts `text`. One that is not closed ends with its line.
std::size_t literal_length(std::string_view text);

// The text with spaces for the line numbers that a web page puts before, above or below a program.
// Nothing if it has none.
std::optional<std::string> without_line_numbers(std::string_view plain);

void skip_token(Scanner& in);
// From an opening bracket to past its partner, whose offset it returns.
std::size_t skip_brackets(Scanner& in);
// To the next of these symbols that is in no brackets.
void skip_to(Scanner& in, std::string_view symbols);

// Annotations too. Returns whether `static` is among them.
bool skip_modifiers(Scanner& in);
// Returns how many pairs of `[]` there were.
std::size_t skip_dimensions(Scanner& in);

struct Type {
  std::string_view name;  // the last part, without type arguments
  std::size_t dimensions = 0;

  bool operator==(const Type&) const = default;
};
std::optional<Type> accept_type(Scanner& in);
// Modifiers and a type, if a name follows them.
std::optional<Type> accept_declared_type(Scanner& in);

// A name, and its type with any `[]` that follow the name.
std::pair<std::string_view, Type> take_declarator(Scanner& in, Type type);

// "Tenure cannot run CONSTRUCT: WAY ON"
text::Fault refusal(const Scanner& at, std::string_view construct, std::string_view way_on);

}  // namespace tenure::java

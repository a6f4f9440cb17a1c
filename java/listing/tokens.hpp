// The small reads of Java's grammar.
#pragma once

#include <optional>
#include <string_view>

#include "tenure/scenario/text/scanner.hpp"

namespace tenure::java {

using text::Scanner;

// Whether `word` is in a list such as "byte short int".
bool is_listed(std::string_view word, std::string_view list);

// Of the string or character that starts `text`. One that is not closed ends with its line.
std::size_t literal_length(std::string_view text);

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
};
std::optional<Type> accept_type(Scanner& in);

}  // namespace tenure::java

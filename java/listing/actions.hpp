// Java's simple statements: declarations, assignments and the library calls that have a meaning.
#pragma once

#include "tenure/java/listing/variables.hpp"

namespace tenure::java {

[[noreturn]] void refuse_java(const Scanner& at);

// Takes `System.out.println` or the like, up to its '('.
bool accept_printing(Scanner& in);

// Reads one up to its semicolon, and returns the shape that it allocated last, if any. Only in a
// listing is a field null until it is assigned, and a number never assigned again.
std::optional<Shape> read_action(Scanner& in, Variables& variables, bool in_listing);

}  // namespace tenure::java

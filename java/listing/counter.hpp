// The head of a counted `for` loop.
#pragma once

#include "tenure/java/listing/tokens.hpp"
#include "tenure/scenario/text/numbers.hpp"

namespace tenure::java {

struct Counter {
  std::string_view name;
  std::uint64_t value = 0;
  std::uint64_t step = 0;  // it wraps round to count down
  std::uint64_t rounds = 0;
};

// From the '(' to past the ')'.
Counter read_counter(Scanner& in, const text::Constants& constants);

// Whether the statement that starts here does more with the counter than print it.
bool uses(Scanner body, const Counter& counter);

}  // namespace tenure::java

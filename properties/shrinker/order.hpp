// What shrinking aims for.
#pragma once

#include "tenure/properties/profile.hpp"

namespace tenure {

// A closing brace is no statement.
std::size_t count_statements(const Scenario& scenario);

// In order of importance: fewer lines, plainer kinds of statement, fewer executed steps, fewer
// settings, fewer variables, and smaller numbers.
bool is_simpler(const Scenario& a, const Scenario& b);
// By the first two alone.
bool has_simpler_statements(const Scenario& a, const Scenario& b);

// Gives a scenario the form that it has when printed and read back: no read of a variable that was
// never assigned, no idle `repeat`, and the variables named a, b, c in order of first mention.
void tidy(Scenario& scenario);

}  // namespace tenure

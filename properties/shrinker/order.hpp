// What shrinking aims for.
#pragma once

#include "tenure/scenario/edits.hpp"

namespace tenure {

// In order of importance: fewer lines, plainer kinds of statement, fewer executed steps, fewer
// settings, fewer variables, and smaller numbers.
bool is_simpler(const Scenario& a, const Scenario& b);

}  // namespace tenure

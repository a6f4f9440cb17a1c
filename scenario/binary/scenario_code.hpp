// A fuzzer input is a scenario, spelled out number by number. No generator takes part in reading
// one, so a stored corpus keeps its meaning. docs/formats.md has the format.
#pragma once

#include <string>
#include <string_view>

#include "tenure/scenario/scenario.hpp"

namespace tenure {

// Enough for a case that holds some thousands of roots, each with statements of its own.
constexpr std::size_t max_input_bytes = 256 * kib;

// Any bytes give a tidy scenario of bounded cost. Some of its statements may not run.
Scenario decode(std::string_view input);

// As much of the scenario as fits. Expectations are left out, and loops past the fourth level run
// once.
std::string encode(const Scenario& scenario, std::size_t most_bytes = max_input_bytes);

}  // namespace tenure

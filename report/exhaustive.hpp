// The claim of an exhaustive search.
#pragma once

#include <string>
#include <vector>

#include "tenure/properties/search/check_run.hpp"

namespace tenure::report {

// The lines that give these settings, with semicolons between them.
std::string format_heap(const Settings& settings);

// As a scenario has them. Each statement stands once, with x, y and k for any variables.
struct SpeltAlphabet {
  explicit SpeltAlphabet(const Alphabet& alphabet);

  std::vector<std::string> variables;
  std::vector<std::string> heaps;
  std::vector<std::string> statements;
};

// How deep the search got, over which alphabet, and what was left out. Nothing for other runs.
std::string format_claim(const CheckResults& results);

}  // namespace tenure::report

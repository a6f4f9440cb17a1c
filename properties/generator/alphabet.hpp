// The few heaps and statements from which an exhaustive search writes every scenario.
#pragma once

#include "tenure/properties/generator/scenarios.hpp"

namespace tenure {

struct Alphabet {
  // A third would make three times as many scenarios of five statements.
  static inline const By<Variable, std::string> variables{"a", "b"};

  std::vector<Settings> heaps;
  std::vector<Statement> statements;
};

// Each statement that the subject can run, with a few values for each of its operands.
Alphabet alphabet_for(const Plan& plan);

}  // namespace tenure

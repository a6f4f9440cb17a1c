#pragma once

#include "tenure/properties/generator/scenarios.hpp"
#include "tenure/properties/worker/worker.hpp"

namespace tenure {

struct Measured {
  Measures measures;
  std::optional<Finding> failed_trial;
};

// Tries the subject out, with no object longer than the plan allows. Throws as a request does.
Measured measure(Worker& worker, const Plan& plan);

}  // namespace tenure

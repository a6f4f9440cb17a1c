#pragma once

#include "tenure/properties/generator/scenarios.hpp"
#include "tenure/properties/worker/worker.hpp"

namespace tenure {

struct Measured {
  Measures measures;
  std::optional<Finding> failed_trial;
};

struct TrialResult {
  Verdict verdict;
  Tally tally;
};
// Checks a scenario leniently, with this much fuel.
using RunTrial = std::function<TrialResult(const Scenario&, Work fuel)>;

// Tries the subject out, with no object longer than the plan allows. Throws as `run` does.
Measured measure(const RunTrial& run, const Plan& plan);
Measured measure(Worker& worker, const Plan& plan);

}  // namespace tenure

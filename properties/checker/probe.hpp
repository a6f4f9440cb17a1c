#pragma once

#include <functional>

#include "tenure/properties/checker/checker.hpp"

namespace tenure {

// Completes a profile with what only an open heap shows. `run` checks an empty scenario.
Profile probe(Profile probed, const std::function<Verdict(const Scenario&)>& run);

// The whole profile of a subject that runs in this process.
Profile probe(const tenure_subject& subject);

}  // namespace tenure

// Holds a recorded observation log to the model.
#pragma once

#include <optional>

#include "tenure/properties/checker/checker.hpp"
#include "tenure/scenario/text/log.hpp"

namespace tenure {

// Counts into `tally`. Throws InputError for a statement that cannot run or a line that is no JSON.
std::optional<Violation> verify(const Scenario& scenario, LogReader& log, Tally& tally);

}  // namespace tenure

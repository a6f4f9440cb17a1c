// Changes an input as a scenario, so that nearly every result runs.
#pragma once

#include <string_view>

#include "tenure/fuzz/pace.hpp"
#include "tenure/properties/generator/scenarios.hpp"

namespace tenure::fuzz {

// A changed input, or a new case. Unless `other` is empty, it may give the end of the result.
Scenario mutate(std::string_view input, std::string_view other, const Plan& plan, Dice& dice,
                Pace& pace);

}  // namespace tenure::fuzz

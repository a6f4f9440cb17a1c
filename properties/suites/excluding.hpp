// For tenure-properties alone, so it is not installed.
#pragma once

#include "tenure/properties/rapidcheck.hpp"
#include "tenure/properties/search/ingredients.hpp"

namespace tenure {

// Shrinking may bring back what is excluded, so the property must discard such a scenario.
rc::Gen<Scenario> scenarios_excluding(Plan plan, const Exclusions& exclusions);

}  // namespace tenure

// Finds by trial what a failure needs, among the things that a case can do without.
#pragma once

#include "tenure/properties/search/ingredients.hpp"

namespace tenure {

// `fails` says whether a scenario fails as `shrunk` does. `original` is the case that it came from.
// None of the result follows from another.
Ingredients find_needs(const Scenario& shrunk, const Scenario& original, const Profile& profile,
                       const std::function<bool(const Scenario&)>& fails);

}  // namespace tenure

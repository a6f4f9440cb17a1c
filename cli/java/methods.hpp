#pragma once

#include "tenure/cli/java/names.hpp"
#include "tenure/cli/java/survey.hpp"

namespace tenure::java {

// The scenario's statements as the method scenario(), and any others that it calls.
std::string write_methods(const Scenario& scenario, const Survey& survey, Names& names);

// "1 minor and 2 full collections"
std::string describe_collections(const Forecast& forecast);

}  // namespace tenure::java

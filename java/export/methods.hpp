#pragma once

#include <map>

#include "tenure/java/export/names.hpp"
#include "tenure/java/export/survey.hpp"

namespace tenure::java {

using Classes = std::map<std::string, Shape>;

// The methods scenario() and loadClasses(), and any others that they call.
std::string write_methods(const Scenario& scenario, const Survey& survey, const Classes& classes,
                          Names& names);

// "1 minor and 2 full collections"
std::string describe_collections(const Forecast& forecast);

}  // namespace tenure::java

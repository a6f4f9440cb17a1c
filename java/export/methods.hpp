#pragma once

#include "tenure/java/export/names.hpp"
#include "tenure/java/export/survey.hpp"

namespace tenure::java {

// A method holds 64K of bytecode, and no line here makes more than 40 bytes.
constexpr std::size_t lines_per_method = 500;

// The scenario's statements as the method scenario(), and any others that it calls.
std::string write_methods(const Scenario& scenario, const Survey& survey, Names& names);

// "1 minor and 2 full collections"
std::string describe_collections(const Forecast& forecast);

}  // namespace tenure::java

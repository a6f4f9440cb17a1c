#pragma once

#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure::java {

// A Java program that does what the scenario from `source` does. It is for a file with this stem,
// whose name a shell takes as `quoted_file`. Throws InputError for what Java cannot express.
std::string write_program(const Source& source, const Scenario& written, const std::string& stem,
                          std::string_view quoted_file);

}  // namespace tenure::java

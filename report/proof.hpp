// What `tenure prove` prints.
#pragma once

#include <string>

#include "tenure/properties/proof/proof.hpp"

namespace tenure::report {

// The claims and their bounds.
std::string format_theorem(std::size_t most_objects);
// The verdict, and the path that breaks each claim that is false.
std::string format_proof(const Policy& policy, const proof::Result& result);

}  // namespace tenure::report

// Changes an input as a scenario, so that nearly every result runs.
#pragma once

#include <string>
#include <string_view>

#include "tenure/properties/generator/scenarios.hpp"

namespace tenure::fuzz {

std::string mutate(std::string_view input, const Plan& plan, Dice& dice, std::size_t most_bytes);

// The settings and the start of one, then the end of the other.
std::string cross(std::string_view first, std::string_view second, Dice& dice,
                  std::size_t most_bytes);

}  // namespace tenure::fuzz

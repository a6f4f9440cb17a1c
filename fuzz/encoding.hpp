// A fuzzer input is a scenario, spelled out number by number. No generator takes part in reading
// one, so a stored corpus keeps its meaning. docs/campaigns.md has the format.
#pragma once

#include <string>
#include <string_view>

#include "tenure/properties/generator/scenarios.hpp"

namespace tenure::fuzz {

constexpr std::size_t max_input_bytes = 4096;

// Any bytes give a tidy scenario of bounded cost. Some of its statements may not run.
Scenario decode(std::string_view input);

// As much of the scenario as fits. Expectations are left out, and inner loops run once.
std::string encode(const Scenario& scenario, std::size_t most_bytes = max_input_bytes);

// Changes the settings that this subject, or the campaign's policy, cannot take.
void fit(Scenario& scenario, const Plan& plan);

// Without the statements that cannot run, so that it is a valid file.
Scenario runnable(Scenario scenario, const Profile& profile);

}  // namespace tenure::fuzz

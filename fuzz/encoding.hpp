// From a decoded input to a scenario that a subject can run.
#pragma once

#include "tenure/properties/generator/scenarios.hpp"
#include "tenure/properties/worker/worker.hpp"
#include "tenure/scenario/binary/scenario_code.hpp"

namespace tenure::fuzz {

// What every input may burn, which is some seconds' worth. The dearest long case needs less.
constexpr Work fuel_of_an_input = 16'000'000;

// Changes the settings that this subject, or the campaign's policy, cannot take.
void fit_settings(Scenario& scenario, const Plan& plan);
// The same, and ends it with the reuse that the subject needs: this is what runs.
void fit(Scenario& scenario, const Plan& plan);

// Without the statements that cannot run in the model, so that it is a valid file.
Scenario runnable(Scenario scenario, const Profile& profile);
// The same on the subject itself, unless that fails. Its order of visiting decides which
// allocations find no room, and so which variables are null.
Scenario runnable(Scenario scenario, Worker& worker);

}  // namespace tenure::fuzz

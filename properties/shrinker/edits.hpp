// Which statements of an edited scenario can no longer run.
#pragma once

#include "tenure/properties/subject/profile.hpp"
#include "tenure/scenario/edits.hpp"

namespace tenure {

// The statements that the model would skip, at least once, on its way through this many steps.
std::vector<std::size_t> unrunnable(Scenario scenario, const Profile& profile, std::uint64_t steps);

}  // namespace tenure

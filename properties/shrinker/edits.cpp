#include "tenure/properties/shrinker/edits.hpp"

#include <algorithm>

#include "tenure/properties/checker/machine.hpp"

namespace tenure {

std::vector<std::size_t> unrunnable(Scenario scenario, const Profile& profile,
                                    std::uint64_t steps) {
  // The model cannot tell when another collector runs out of room, and mostly it does not.
  if (!profile.follows_model()) scenario.settings = {.heap = Capacities{8 * mib, mib, 16 * gib}};
  Machine machine(scenario, profile.layout);
  machine.drop_reasons();
  std::vector<std::size_t> skipped = machine.stand_in_for(profile, steps);
  std::ranges::sort(skipped);
  return skipped;
}

}  // namespace tenure

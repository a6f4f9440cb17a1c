// TENURE_DYNAMIC_AGE
#include "tenure/properties/checker/oracles/claims/claims.hpp"

namespace tenure {

void Claims::threshold_follows_survivor_ages(const Observation& after,
                                             const AgeBytes& survivors) const {
  std::uint32_t expected = tuning_.max_threshold;
  const bool adapts = rules_.dynamic_age != DynamicAge::off && !tuning_.never_tenure;
  Bytes so_far = survivors[0];
  for (std::uint32_t age = 1; adapts && age < expected && age <= max_age; ++age) {
    so_far += survivors.at(age);
    const Bytes bytes = rules_.dynamic_age == DynamicAge::single ? survivors.at(age) : so_far;
    if (bytes * 100 > capacity_[Space::from] * tuning_.target_survivor_percent) expected = age;
  }
  if (after.threshold == expected) return;
  breach(Rule::dynamic_age, "the threshold for the next minor collection", fmt::to_string(expected),
         fmt::to_string(after.threshold));
}

}  // namespace tenure

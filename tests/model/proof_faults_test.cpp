// The proof, on a copy of the model that has the faults of faults.patch.
#include <gmock/gmock.h>

#include "tenure/properties/proof/proof.hpp"

namespace tenure {
extern std::string_view planted;
}

namespace tenure::proof {
namespace {

using testing::ElementsAre;

std::vector<Claim> broken_by(std::string_view fault, std::string_view policy = "textbook") {
  planted = fault;
  std::vector<Claim> claims;
  for (const Refutation& each : prove(preset_named(policy), 2).refutations)
    claims.push_back(each.claim);
  return claims;
}

TEST(Proof, fails_with_a_fault_in_any_of_the_five_rules) {
  EXPECT_THAT(broken_by("none"), testing::IsEmpty());
  EXPECT_THAT(broken_by("eden-first"), ElementsAre(Claim::memory_runs_out_last));
  EXPECT_THAT(broken_by("pretenure"), ElementsAre(Claim::memory_runs_out_last));
  EXPECT_THAT(broken_by("age-threshold"), ElementsAre(Claim::nothing_is_overfull));
  EXPECT_THAT(broken_by("dynamic-age"), ElementsAre(Claim::age_15_is_reached));
  EXPECT_THAT(broken_by("promotion-guarantee"), ElementsAre(Claim::certain_promotion_succeeds));
}

TEST(Proof, each_other_claim_can_fail_too) {
  EXPECT_THAT(broken_by("lost"), ElementsAre(Claim::nothing_is_lost));
  EXPECT_THAT(broken_by("overflowing-age", "hotspot-17"), ElementsAre(Claim::age_fits));
}

}  // namespace
}  // namespace tenure::proof

#include "tenure/properties/proof/proof.hpp"

#include <gmock/gmock.h>

#include "tenure/properties/checker/machine.hpp"

namespace tenure::proof {
namespace {

TEST(Proof, each_policy_holds_with_two_objects) {
  for (const PresetRow& row : preset_rows) {
    if (!can_prove(row.policy)) continue;
    const Result result = prove(row.policy, 2);
    EXPECT_TRUE(result.holds()) << row.policy.preset;
    EXPECT_GT(result.states, 1000) << row.policy.preset;
    EXPECT_EQ(result.refutations.size(), row.policy.collector == Collector::parallel ? 1 : 0)
        << row.policy.preset;
  }
}

TEST(Proof, the_path_that_breaks_parallels_guarantee_is_a_program) {
  const Refutation found = prove(preset_named("parallel-17"), 2).refutations.at(0);
  EXPECT_EQ(found.claim, Claim::certain_promotion_succeeds);
  EXPECT_EQ(found.steps.size(), 3);
  const Scenario scenario{found.settings, {"a", "b", "c"}};
  Machine machine(scenario);
  for (Variable next{}; const Step& step : found.steps) {
    Statement statement = step.statement;
    if (statement.op == Op::allocate) statement.target = std::exchange(next, after(next));
    machine.step(statement);
  }
  EXPECT_TRUE(machine.trace().has(Outcome::guarantee_holds));
  EXPECT_TRUE(machine.trace().has(Outcome::promotion_failed));
}

}  // namespace
}  // namespace tenure::proof

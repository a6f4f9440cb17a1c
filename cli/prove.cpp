#include "tenure/cli/inputs.hpp"
#include "tenure/report/output.hpp"
#include "tenure/report/proof.hpp"

namespace tenure::cli {

int prove(const Common& common, std::size_t most_objects) {
  std::vector<Policy> policies;
  for (const PresetRow& row : preset_rows) {
    if (proof::can_prove(row.policy)) policies.push_back(row.policy);
  }
  if (const auto chosen = policy_of(common)) policies = {*chosen};
  if (!proof::can_prove(policies.front()))
    throw InputError(to_string(policies.front()) + " has only claims, and no model to prove");

  report::say(stdout, "{}", report::format_theorem(most_objects));
  bool holds = true;
  for (const Policy& policy : policies) {
    std::fflush(stdout);
    const proof::Result result = proof::prove(policy, most_objects);
    report::say(stdout, "{}", report::format_proof(policy, result));
    holds &= result.holds();
  }
  return holds ? exit_holds : exit_violation;
}

}  // namespace tenure::cli

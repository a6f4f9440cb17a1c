#include "tenure/fuzz/target.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "tenure/fuzz/encoding.hpp"
#include "tenure/properties/checker/probe.hpp"
#include "tenure/properties/search/counterexample.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure::fuzz {
namespace {

const tenure_subject& load_fuzzable(Describe linked_in) {
  const tenure_subject* subject = load_subject(linked_in);
  require_fuzzable(profile_of(subject));
  return *subject;
}

}  // namespace

void require_fuzzable(const Profile& profile) {
  if (!profile.has(TENURE_IS_JVM | TENURE_PROCESS_PER_CASE)) return;
  throw InputError(fmt::format(
      "subject {} needs a process of its own, and libFuzzer runs every input in one: use "
      "`tenure check --time`",
      profile.name));
}

Target::Target(Describe linked_in) : subject_(load_fuzzable(linked_in)), plan_{probe(subject_)} {
  const char* policy = std::getenv(policy_variable);
  if (policy != nullptr && *policy != '\0') plan_.policy = parse_policy(policy);
}

std::optional<Violation> Target::run(std::string_view input, Features features,
                                     Tally& tally) const {
  Scenario scenario = decode(input);
  fit(scenario, plan_);
  CheckOptions options{.lenient = true, .tally = &tally, .position = position_};
  if (plan_.profile.follows_model()) {
    features.back() = 1;  // libFuzzer gives up on a subject that shows no coverage at all
    options.on_trace = [&](const Trace& trace, const Graph& graph) {
      note_features(trace, graph, scenario.settings.policy.rules.flow, features);
    };
  }
  Verdict verdict = check(subject_, plan_.profile, scenario, options);
  if (!plan_.profile.follows_model()) note_features(tally, features);
  return std::move(verdict.violation);
}

void Target::abort_with(std::string_view input, const Violation& violation) const {
  Scenario scenario = decode(input);
  fit(scenario, plan_);
  fmt::print(stderr, "{}\n{}", format_scenario(runnable(scenario, plan_.profile)),
             describe(violation, scenario));
  std::abort();
}

}  // namespace tenure::fuzz

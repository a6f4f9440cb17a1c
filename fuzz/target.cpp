#include "tenure/fuzz/target.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "tenure/fuzz/crash_report.hpp"
#include "tenure/fuzz/encoding.hpp"
#include "tenure/fuzz/mutator.hpp"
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

[[noreturn]] void report(const Scenario& scenario, const Plan& plan, const Violation& violation) {
  crash(name_of(violation.rule),
        fmt::format("{}\n{}", format_scenario(runnable(scenario, plan.profile)),
                    describe(violation, scenario)));
}

}  // namespace

void require_fuzzable(const Profile& profile) {
  if (!profile.has(TENURE_IS_JVM | TENURE_PROCESS_PER_CASE)) return;
  throw InputError(fmt::format(
      "subject {} needs a process of its own, and libFuzzer runs every input in one: use "
      "`tenure check --time`",
      profile.name));
}

Target::Target(Describe linked_in)
    : subject_(load_fuzzable(linked_in)), plan_{probe(subject_)}, measuring_(Measuring()) {
  const char* policy = std::getenv(policy_variable);
  if (policy != nullptr && *policy != '\0') plan_.policy = parse_policy(policy);
}

std::optional<Violation> Target::run(std::string_view input, Features features, Tally& tally) {
  Scenario scenario = decode(input);
  fit(scenario, plan_);
  const bool has_model = plan_.profile.follows_model();
  CheckOptions options{.lenient = true,
                       .tally = &tally,
                       .position = position_,
                       .fuel = fuel_of_an_input,
                       .hasty = true,
                       .situations = features.subspan(has_model ? model_feature_count : 0)};
  options.on_trace = [&](const Trace& trace, const Graph& graph) {
    note_features(trace, graph, scenario.settings.policy.rules.flow, features);
  };
  features.back() = 1;  // libFuzzer gives up on a subject that shows no coverage at all
  Verdict verdict = check(subject_, plan_.profile, scenario, options);
  work_ = verdict.work;
  return std::move(verdict.violation);
}

TrialResult Target::run_trial(const Scenario& scenario, Work fuel) {
  TrialResult result;
  result.verdict = check(subject_, plan_.profile, scenario,
                         {.lenient = true, .tally = &result.tally, .fuel = fuel, .hasty = true});
  if (const auto& violation = result.verdict.violation) report(scenario, plan_, *violation);
  return result;
}

std::string Target::make_input(std::string_view input, std::string_view other, Dice& dice,
                               std::size_t most_bytes) {
  if (measuring_ && pace_.grant(Pace::trials)) {
    const auto trial = measuring_->next_trial(plan_, std::bind_front(&Target::run_trial, this));
    if (trial) return encode(*trial, most_bytes);
    measuring_.reset();
  }
  return encode(mutate(input, other, plan_, dice, pace_), most_bytes);
}

void Target::abort_with(std::string_view input, const Violation& violation) const {
  Scenario scenario = decode(input);
  fit(scenario, plan_);
  report(scenario, plan_, violation);
}

}  // namespace tenure::fuzz

#include "tenure/fuzz/encoding.hpp"

#include <algorithm>

#include "tenure/properties/checker/reuse.hpp"
#include "tenure/properties/shrinker/edits.hpp"

namespace tenure::fuzz {
void fit_settings(Scenario& scenario, const Plan& plan) {
  const Profile& profile = plan.profile;
  Settings& settings = scenario.settings;
  if (plan.policy || profile.policy) switch_policy(settings, plan.policies().front());
  if (!plan.policy && !profile.policy && settings.policy.collector != Collector::serial)
    switch_policy(settings, preset_for(Collector::serial, settings.policy.jdk));
  const Bytes unit = std::max(word_bytes, profile.layout.alignment);
  Capacities sizes = capacities(settings);
  for (const auto size : {&Capacities::eden, &Capacities::survivor, &Capacities::old}) {
    const Bytes fixed = profile.fixed_capacities.*size;
    sizes.*size = round_up(fixed != 0 ? fixed : sizes.*size, unit);
  }
  settings.heap = sizes;
  settings.resident = profile.follows_model() ? round_down(settings.resident, unit) : 0;
  if (!profile.follows_model()) settings.history.clear();
  if (profile.claims != 0 && (profile.claims & TENURE_PRETENURE) == 0)
    settings.tuning.pretenure_bytes = 0;
}

void fit(Scenario& scenario, const Plan& plan) {
  fit_settings(scenario, plan);
  add_reuse(scenario, plan.profile);
}

Scenario runnable(Scenario scenario, const Profile& profile) {
  const std::uint64_t steps = count_steps(scenario.statements);
  if (unrunnable(scenario, profile, steps).empty()) return scenario;
  unroll(scenario);
  erase_statements(scenario, unrunnable(scenario, profile, steps));
  tidy(scenario);
  return scenario;
}

Scenario runnable(Scenario scenario, Worker& worker) {
  while (true) {
    const Verdict verdict = worker.check(scenario, {.lenient = true});
    if (verdict.violation) return runnable(std::move(scenario), worker.profile());
    if (verdict.skipped.empty()) return scenario;
    if (std::ranges::any_of(scenario.statements, is_brace, &Statement::op)) {
      unroll(scenario);  // a statement may have run in some rounds
    } else {
      erase_statements(scenario, verdict.skipped);
      tidy(scenario);
    }
  }
}

}  // namespace tenure::fuzz

#include "tenure/properties/checker/checker.hpp"

#include "tenure/properties/checker/call_names.hpp"
#include "tenure/properties/checker/last_check.hpp"
#include "tenure/properties/checker/session.hpp"

namespace tenure {
namespace {

Verdict run_session(const tenure_subject& subject, const Profile& profile, const Scenario& scenario,
                    const CheckOptions& options) {
  if (const auto obstacle = profile.obstacle(scenario.settings)) throw InputError(*obstacle);
  Settings settings = scenario.settings;
  profile.flags.apply_to(settings);
  if (Position* position = options.position) {
    position->step.store(0, std::memory_order_relaxed);
    position->heap_bytes.store(capacities(settings).total(), std::memory_order_relaxed);
    position->beat();
  }
  tenure_subject all = whole(subject);
  // A search has no time for this, and what it finds is run again.
  std::optional<CallNames> names;
  if (all.add_finalizer != nullptr && !options.hasty) names.emplace(all);
  Session session(all, profile, scenario, std::move(settings), options);
  Verdict verdict = session.run();
  if (options.position != nullptr) options.position->closing = true;
  return verdict;
}

}  // namespace

Verdict check(const tenure_subject& subject, const Profile& profile, const Scenario& scenario,
              const CheckOptions& options) {
  return LastCheck::record(scenario,
                           [&] { return run_session(subject, profile, scenario, options); });
}

}  // namespace tenure

#include "tenure/properties/checker/probe.hpp"

namespace tenure {

Profile probe(Profile probed, const std::function<Verdict(const Scenario&)>& run) {
  if (probed.claims == 0 && (!probed.has_usage || probed.has(TENURE_IS_JVM))) return probed;
  if (probed.has_regions()) return probed;
  Scenario empty;
  if (probed.policy) empty.settings.policy = *probed.policy;
  if (probed.has(TENURE_IS_JVM)) {
    // Start-up leaves a little more or less under other flags, and the JVM is padded to this.
    empty.settings.resident = round_up(run(empty).resident, 64 * kib) + 192 * kib;
    probed.resident = empty.settings.resident;
    probed.history = run(empty).history;
  } else if (!probed.follows_model()) {
    empty.settings.heap = {64 * kib, 16 * kib, 256 * kib};
    const Capacities first = run(empty).capacities;
    empty.settings.heap = {128 * kib, 32 * kib, 512 * kib};
    const Capacities second = run(empty).capacities;
    for (const auto size : {&Capacities::eden, &Capacities::survivor, &Capacities::old}) {
      // No space at all is, to a generator, one in which nothing fits.
      if (first.*size == second.*size)
        probed.fixed_capacities.*size = std::max(first.*size, word_bytes);
    }
    if (first.old == 0) probed.fixed_capacities.old = 0;
    if (first.eden == 0) probed.fixed_capacities.eden = probed.fixed_capacities.survivor = 0;
  }
  return probed;
}

Profile probe(const tenure_subject& subject) {
  const Profile profile = profile_of(&subject);
  return probe(profile, [&](const Scenario& empty) { return check(subject, profile, empty); });
}

}  // namespace tenure

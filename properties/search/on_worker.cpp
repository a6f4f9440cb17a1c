#include <memory>

#include "tenure/properties/search/crew.hpp"
#include "tenure/properties/search/failure_facts.hpp"
#include "tenure/properties/shrinker/order.hpp"
#include "tenure/properties/shrinker/shrinker.hpp"

namespace tenure {
namespace {

// Runs it in a fresh process, and takes a JVM's start-up into the scenario so that it is complete.
std::optional<Finding> confirm(Worker& worker, Finding finding) {
  worker.restart();
  Verdict verdict = worker.check(finding.scenario, {.lenient = true});
  if (!verdict.violation) return std::nullopt;
  if (worker.profile().has(TENURE_IS_JVM) && verdict.violation->rule < Rule::crash) {
    finding.scenario.settings.resident = verdict.resident;
    finding.scenario.settings.history = verdict.history;
  }
  finding.violation = std::move(*verdict.violation);
  return finding;
}

Finding shrink_as_it_fails(Worker& worker, Finding found, const ShrinkOptions& options) {
  try {
    std::optional<Finding> confirmed;
    for (int tries = 0; tries < 3 && !confirmed; ++tries) confirmed = confirm(worker, found);
    found.flaky = !confirmed;
    if (!confirmed) return found;
    const Finding start = found = *confirmed;

    // What one case leaves behind in a worker may have helped the next to fail.
    for (const bool isolated : {false, true}) {
      Crew crew(worker);
      const auto test = [&](std::span<const Scenario> batch, Work fuel) {
        if (isolated) worker.restart();
        return crew.run(isolated ? batch.first(1) : batch, fuel);
      };
      ShrinkOptions round = options;
      if (isolated) round.work_per_attempt += work_to_start_a_process;
      found = shrink(test, worker.profile(), start, round);
      if (found.interrupted) return found;
      confirmed = confirm(worker, found);
      if (confirmed && confirmed->violation.signature() == start.violation.signature())
        return *confirmed;
    }
    found = start;
    found.flaky = true;
  } catch (const Interrupted&) {
    found.interrupted = true;
  }
  return found;
}

}  // namespace

Verdict attempt(Worker& worker, const Scenario& scenario, Work fuel) {
  try {
    return worker.check(scenario, {.lenient = true, .impatient = true, .fuel = fuel});
  } catch (const InputError&) {
    return {};
  }
}

ShrinkTest test_on(Worker& worker) {
  return [&worker](std::span<const Scenario> batch, Work fuel) {
    return std::vector{attempt(worker, batch.front(), fuel)};
  };
}

Finding shrink(Worker& worker, const Scenario& scenario, const Violation& seen,
               const ShrinkOptions& options) {
  constexpr std::size_t long_result = 24;  // statements
  Finding best = shrink_as_it_fails(worker, {scenario, seen}, options);
  // Damage may show in another way in each process, and the way that was followed may be rare.
  const Rule rule = best.violation.rule;
  if (!is_damage(rule) || rule > Rule::crash) return best;
  try {
    for (int tries = 0;
         tries < 3 && !best.interrupted && count_statements(best.scenario) > long_result; ++tries) {
      const std::optional<Finding> other = confirm(worker, best);
      if (!other || other->violation.signature() == best.violation.signature()) continue;
      Finding shrunk = shrink_as_it_fails(worker, {other->scenario, other->violation}, options);
      if (is_simpler(shrunk.scenario, best.scenario)) best = std::move(shrunk);
    }
  } catch (const Interrupted&) {
    // The first result stands.
  }
  return best;
}

}  // namespace tenure

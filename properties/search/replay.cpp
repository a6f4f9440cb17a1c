#include "tenure/properties/search/replay.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tenure/properties/checker/reuse.hpp"
#include "tenure/properties/worker/autopsy.hpp"

namespace tenure {
namespace {

using ProcessKind = Recurrence::Process;

constexpr Recurrence in_fresh{.process = ProcessKind::fresh};
constexpr Recurrence in_used{.process = ProcessKind::used};

// A failure that has not come back in this much work, or this many runs, is taken not to.
constexpr Work work_to_wait = 8'000'000;
constexpr std::uint64_t most_runs = 4000;

// An interpreter takes milliseconds to make a fresh heap.
Work work_to_open(const Profile& profile) { return profile.has(TENURE_SLOW) ? 20'000 : 100; }

Work work_to_start(const Profile& profile) {
  return profile.has(TENURE_IS_JVM) ? 1'000'000 : 10'000;
}

}  // namespace

Verdict Replayer::run(const Scenario& scenario, const Recurrence& like, std::uint64_t runs) {
  const bool restarts = like.process == ProcessKind::fresh || like.earlier_cases != 0;
  if (restarts) worker_.restart();
  options_.runs = 1;
  if (like.earlier_cases != 0 && earlier_) {
    earlier_(worker_, like.earlier_cases);
  } else if (like.process == ProcessKind::used && !is_used_) {
    worker_.check({scenario.settings}, options_);
  }
  if (!restarts && !worker_.profile().has(TENURE_PROCESS_PER_CASE)) options_.runs = runs;
  Verdict verdict = worker_.check(scenario, options_);
  is_used_ = !verdict.violation || verdict.violation->rule < Rule::crash;
  return verdict;
}

Sample Replayer::sample(const Scenario& scenario, const Recurrence& like, std::uint64_t runs,
                        std::uint64_t enough, const std::string& signature) {
  Sample result{{0, 0, like.process, like.earlier_cases}};
  Recurrence& count = result.recurrence;
  while (count.runs < runs && count.failures < enough) {
    Verdict verdict = run(scenario, like, runs - count.runs);
    count.runs += verdict.runs;
    if (verdict.violation && !signature.empty() && verdict.violation->signature() != signature)
      verdict.violation.reset();
    const bool failed = verdict.violation.has_value();
    if (count.failures == 0) result.verdict = std::move(verdict);
    count.failures += failed ? 1 : 0;
  }
  return result;
}

Sample Replayer::measure(const Finding& seen, std::uint64_t cases_before) {
  const Scenario& scenario = seen.scenario;
  const Profile& profile = worker_.profile();
  const bool is_dear = is_stall(seen.violation) || profile.has(TENURE_IS_JVM);
  const std::uint64_t enough = is_dear ? 1 : 5;
  Sample fresh = sample(scenario, in_fresh, enough, enough);
  const bool is_sure = fresh.recurrence.failures == enough;
  const bool has_one_heap = profile.has(TENURE_PROCESS_PER_CASE);
  if (is_sure) {
    if (has_one_heap || is_dear || sample(scenario, in_used, 3).verdict.violation)
      fresh.recurrence.process = ProcessKind::any;
    return fresh;
  }

  const Work work = std::max(fresh.verdict.work, 8 * seen.violation.step) + work_to_open(profile);
  const auto runs_at = [&](Work each) {
    return std::clamp<Work>(work_to_wait / each / (worker_.spec().sanitized ? 8 : 1), 5, most_runs);
  };
  Sample used;
  if (!has_one_heap) {
    worker_.restart();
    is_used_ = false;
    used = sample(scenario, in_used, runs_at(work), 2 * enough);
  }
  const bool recurs = used.recurrence.failures != 0;
  const std::uint64_t fresh_runs = runs_at(work + work_to_start(profile));
  if (!fresh.verdict.violation || !recurs) {
    fresh = recurs
                ? sample(scenario, in_fresh, std::min(fresh_runs, used.recurrence.runs_to_meet()))
                : sample(scenario, in_fresh, fresh_runs / 8 + enough, 2 * enough);
  }
  if (recurs) {
    if (fresh.verdict.violation || fresh.recurrence.runs < used.recurrence.runs_to_meet())
      used.recurrence.process = ProcessKind::any;
    return used;
  }
  if (has_one_heap || !fresh.verdict.violation) fresh.recurrence.process = ProcessKind::any;
  for (std::uint64_t count = 1; !fresh.verdict.violation && count / 2 < cases_before; count *= 2) {
    Sample late = sample(scenario, {1, 1, ProcessKind::used, std::min(count, cases_before)}, 1);
    if (late.verdict.violation) return late;
  }
  return fresh;
}

Sample replay_file(Worker& worker, Scenario& scenario, const std::optional<Recorded>& recorded,
                   bool lenient, std::optional<std::uint64_t> repeat) {
  const Recurrence known = recorded ? recorded->recurrence : Recurrence{};
  std::uint64_t runs = repeat.value_or(known.failures == 0 ? 20 : 2 * known.runs_to_meet() - 1);
  // Where addresses vary, so may a failure that was sure where they did not.
  const bool varies = recorded && !addresses_are_fixed();
  if (varies && !repeat) runs = std::max<std::uint64_t>(runs, 20);
  // With nothing known of the failure, half of the runs get a process each, and half share one.
  std::uint64_t fresh_runs = known.process == ProcessKind::used ? 1 : (runs + 1) / 2;
  if (known.process == ProcessKind::fresh || (varies && known.process == ProcessKind::any))
    fresh_runs = runs;
  const std::uint64_t enough = repeat.value_or(1);

  Sample all;
  all.verdict = check_with_reuse(scenario, worker.profile(), [&](const Scenario& each) {
    Replayer replayer(worker, {.lenient = lenient});
    Sample fresh = replayer.sample(each, in_fresh, fresh_runs, enough);
    Sample rest = replayer.sample(each, {}, runs - fresh_runs, enough - fresh.recurrence.failures);
    all.recurrence = {fresh.recurrence.failures + rest.recurrence.failures,
                      fresh.recurrence.runs + rest.recurrence.runs, known.process};
    return std::move(fresh.verdict.violation || !rest.verdict.violation ? fresh : rest).verdict;
  });
  return all;
}

std::optional<std::string> doubt_of_fix(Worker& worker, const Scenario& scenario,
                                        const std::optional<Recorded>& recorded) {
  if (recorded && recorded->sanitized && !worker.spec().sanitized)
    return "it was found with --sanitized, and the subject has no such build";
  if (recorded && recorded->recurrence.is_flaky()) return "it did not fail every time";
  if (scenario.statements.empty() && (!recorded || recorded->violation.step != 0))
    return "it has no statement";
  try {
    worker.restart();
    worker.check(scenario, {});
  } catch (const StatementError& error) {
    return fmt::format("line {} cannot run: {}", error.line, error.what());
  }
  return std::nullopt;
}

}  // namespace tenure

// The search of `tenure check`, be it random or exhaustive.
#include <fmt/format.h>

#include <algorithm>

#include "tenure/properties/search/check_parts.hpp"
#include "tenure/properties/search/pipeline.hpp"
#include "tenure/properties/search/search.hpp"

namespace tenure {
namespace {

Search plan_search(CheckRun& run) {
  const CheckJob& job = run.job;
  if (job.sizes == HeapSizes::tiny && run.results.profile.has(TENURE_IS_JVM)) {
    throw InputError(
        fmt::format("subject {} is a JVM, which has no tiny heaps", run.worker.spec().name));
  }
  const Plan plan{run.worker.probed_profile(), job.policy, job.sizes, job.longest_object};
  const bool has_no_limit = job.time || job.depth;
  return {.source = {plan, job.seed, run.results.exclusions, std::nullopt, job.depth},
          .cases = job.cases.value_or(has_no_limit ? ~std::uint64_t{0} >> 1 : default_cases(plan)),
          .time = job.time,
          .jobs = job.jobs,
          .ignored = job.ignored};
}

void describe_search(const CaseSource& source, CheckResults& results) {
  if (results.profile.claims != 0) results.policies = source.plan.policies();
  if (!source.depth) return;
  const Alphabet alphabet = Enumerator(source.plan, source.exclusions, 0).alphabet();
  results.exhaustive = {alphabet, *source.depth};
  std::erase_if(results.policies, [&](const Policy& policy) {
    return std::ranges::count(alphabet.heaps, policy, &Settings::policy) == 0;
  });
}

// Only what came before the first gap can be claimed.
void settle_claim(const std::vector<std::uint64_t>& totals, const SearchResult& found,
                  Exhaustive& claim) {
  const auto length_of_case = [&](std::uint64_t index) -> std::size_t {
    return std::ranges::upper_bound(totals, index) - totals.begin();
  };
  const std::size_t unfinished = length_of_case(found.gapless);
  if (unfinished != 0) {
    claim.depth = unfinished - 1;
    claim.scenarios = totals[unfinished - 1];
  }
  claim.found_shortest = found.stop && length_of_case(found.stop->index) == unfinished;
}

void follow_up(CheckRun& run, const CaseSource& source, const Worker::Stop& stop) {
  const CheckJob& job = run.job;
  const Counterexample first{
      {source.make(stop.index).scenario, stop.violation}, {}, {}, run.worker.spec().sanitized};
  FindingRecord& found = run.record(CheckRun::search_name, Standing::waiting, first, "");
  Saver saver(job.save, run.worker.spec());
  CheckRun::Clock::time_point saved;
  // A finding that cannot be saved is one no less.
  const auto save = [&](const Counterexample& best) {
    found.finding = best;
    found.signature = best.violation.signature();
    saved = CheckRun::Clock::now();
    try {
      found.file = saver.save(best);
    } catch (const InputError& error) {
      run.listener.note(error.what());
    }
  };
  save(first);
  run.listener.case_failed(stop.index, found);

  PipelineOptions options{job.policy.has_value(), job.jobs,           job.shrink_time,
                          source.exclusions,      job.longest_object, stop.index};
  options.earlier = [&](Worker& worker, std::uint64_t count) {
    worker.search(source.packed(stop.index - count), stop.index - count, count);
  };
  options.on_progress = [&](const Counterexample& best) {
    run.listener.shrinking(best);
    if (CheckRun::Clock::now() - saved > std::chrono::seconds(1)) save(best);
  };
  try {
    const Counterexample result = investigate(run.worker, first, options);
    found.standing = result.recurrence.is_flaky() ? Standing::flaky : Standing::open;
    save(result);
    run.results.sample_case = result.scenario;
  } catch (const InputError& error) {
    run.listener.note(error.what());
  }
  // Where a failure comes and goes, a shorter scenario may have passed by luck.
  if (auto& claim = run.results.exhaustive)
    claim->found_shortest &= found.standing == Standing::open;
  run.listener.shrunk(stop.index, first.scenario, run.results);
}

void weigh_evidence(CheckRun& run) {
  constexpr std::uint64_t enough_tries = 1000;
  CheckResults& results = run.results;
  const Tally& tally = results.tally;
  if (tally.allocations == 0 && tally.refusals >= enough_tries) {
    throw InputError(fmt::format(
        "subject {} gave an impossible answer: allocate() returned 0 for all of {} objects",
        results.subject.name, tally.refusals));
  }
  // The cases that never allocate are no evidence, if they are all that is left.
  const bool barren = tally.allocations == 0 && (results.cases.failed + tally.refusals != 0 ||
                                                 !results.exclusions.empty() || results.exhaustive);
  results.evidence = {barren ? 0 : results.cases.passed, interrupted};
  results.shortfalls = hardly_exercised(tally, results.cases, results.profile);
  const bool passes = Findings{}.conclude(results.evidence) == Conclusion::passed;
  run.add_test({CheckRun::search_name, {}, passes});
}

}  // namespace

void check_cases(CheckRun& run) {
  CheckResults& results = run.results;
  Search search = plan_search(run);
  const CaseSource& source = search.source;
  search.on_progress = [&](const Tally& tally) {
    if (source.depth) run.listener.heading_for(source.totals.size() - 1, source.totals.back());
    run.listener.checked(tally);
  };
  describe_search(source, results);
  run.listener.began_search(results);

  const SearchResult found = tenure::search(run.worker.spec(), search);
  results.tally = found.tally;
  results.cases = found.cases;
  results.ignored = found.ignored;
  for (const std::string& signature : run.job.ignored) results.ignored.try_emplace(signature);
  if (results.exhaustive) settle_claim(source.totals, found, *results.exhaustive);
  if (found.stop) return follow_up(run, source, *found.stop);
  // It was a case too, and has passed the second time.
  if (const auto& trial = source.failed_trial;
      trial && !run.ignores(trial->violation) && source.exclusions.allow(trial->scenario))
    return follow_up(run, source, {unmeasured_cases, trial->violation});

  weigh_evidence(run);
  if (const std::uint64_t count = found.cases.started())
    results.sample_case = source.make(count - 1).scenario;
}

}  // namespace tenure

#include "tenure/properties/search/check_run.hpp"

#include <algorithm>
#include <utility>

#include "tenure/properties/search/check_parts.hpp"

namespace tenure {

void CheckRun::add_test(CheckResults::Test test) {
  const Clock::time_point now = Clock::now();
  test.time = now - std::exchange(last_test, now);
  results.tests.push_back(std::move(test));
}

FindingRecord& CheckRun::record(const std::string& name, Standing standing,
                                const Counterexample& found, const std::string& file) {
  std::vector<FindingRecord>& records = results.findings.records;
  add_test({name, records.size()});
  if (standing != Standing::known && !results.time_to_failure)
    results.time_to_failure = Clock::now() - start;
  return records.emplace_back(
      FindingRecord{standing, found.violation.signature(), file, found.sanitized, 1, found});
}

bool CheckRun::ignores(const Violation& violation) const {
  return std::ranges::count(job.ignored, violation.signature()) != 0;
}

std::uint64_t CheckResults::ignored_cases() const {
  std::uint64_t count = 0;
  for (const auto& [signature, its_cases] : ignored) count += its_cases;
  return count;
}

CheckResults run_check(Worker& worker, const CheckJob& job, CheckListener& listener) {
  CheckRun run{worker, job, listener};
  CheckResults& results = run.results;
  const bool searches = job.files.empty();
  if (searches && !job.depth) results.seed = job.seed;
  try {
    results.profile = worker.profile();
    for (const Ingredient& each : job.without) require_known(each, results.profile);
    results.exclusions.without = job.without;
    if (!addresses_are_fixed()) {
      listener.note(
          "Address randomization cannot be turned off here, so a failure that depends on "
          "addresses is flaky. Each counterexample is replayed 20 times.");
    }
    check_files(run);
    if (searches && !run.has_unavoidable_bug) check_cases(run);
  } catch (const Interrupted&) {
    run.add_test({searches ? CheckRun::search_name : "the other files", {}, false});
    results.evidence.cut_short = true;
  }
  results.tally.cases = results.cases.started();
  results.time = CheckRun::Clock::now() - run.start;
  return std::move(results);
}

}  // namespace tenure

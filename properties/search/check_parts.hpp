// The two parts of `tenure check`, and the one account that they keep.
#pragma once

#include "tenure/properties/search/check_run.hpp"

namespace tenure {

struct CheckRun {
  using Clock = std::chrono::steady_clock;
  static constexpr const char* search_name = "generated scenarios";

  Worker& worker;
  const CheckJob& job;
  CheckListener& listener;
  CheckResults results{.subject = worker.spec()};
  bool has_unavoidable_bug = false;  // a known one, which every search would meet
  Clock::time_point start = Clock::now();
  Clock::time_point last_test = start;

  void add_test(CheckResults::Test test);
  // Adds a test that has this finding.
  FindingRecord& record(const std::string& name, Standing standing, const Counterexample& found,
                        const std::string& file);
  [[nodiscard]] bool ignores(const Violation& violation) const;
};

// Replays the known bugs, and then checks the job's files.
void check_files(CheckRun& run);
// Searches, and follows up the first failure.
void check_cases(CheckRun& run);

}  // namespace tenure

// Runs one scenario again and again, to see whether a failure comes back.
#pragma once

#include <functional>

#include "tenure/properties/search/counterexample.hpp"
#include "tenure/properties/worker/worker.hpp"

namespace tenure {

// Runs so many of the cases that came before a failure in its search.
using EarlierCases = std::function<void(Worker&, std::uint64_t count)>;

inline std::chrono::steady_clock::time_point from_now(std::chrono::duration<double> time) {
  using Clock = std::chrono::steady_clock;
  return Clock::now() + std::chrono::duration_cast<Clock::duration>(time);
}

struct Sample {
  Recurrence recurrence{0, 0};
  Verdict verdict;  // of the first run that failed, or else of the last
};

// Every function throws what a Worker throws.
class Replayer {
 public:
  explicit Replayer(Worker& worker, Worker::Options options = {.lenient = true},
                    EarlierCases earlier = nullptr)
      : worker_(worker), options_(std::move(options)), earlier_(std::move(earlier)) {}

  // Up to `runs` times, until `enough` have failed, in the kind of process that `like` calls for.
  // With a signature, no other failure counts.
  Sample sample(const Scenario& scenario, const Recurrence& like, std::uint64_t runs,
                std::uint64_t enough = 1, const std::string& signature = "");

  // Finds out how often it fails, and whether it needs a fresh process or a used one.
  // `cases_before` are those that there were in its search.
  Sample measure(const Finding& seen, std::uint64_t cases_before = 0);

 private:
  Verdict run(const Scenario& scenario, const Recurrence& like, std::uint64_t runs);

  Worker& worker_;
  Worker::Options options_;
  EarlierCases earlier_;
  bool is_used_ = false;  // the worker's process is known to have opened a heap
};

// A user's file, in a fresh process. One that records a flaky failure gets the runs that it takes
// to meet that, and `repeat` asks for so many in any case. If it passes on a subject that cannot
// say which objects are allocated, it is run with its memory reused, and `scenario` keeps those
// statements if it then fails.
Sample replay_file(Worker& worker, Scenario& scenario, const std::optional<Recorded>& recorded,
                   bool lenient, std::optional<std::uint64_t> repeat = std::nullopt);

// For a finding's file that has passed leniently: why that does not show its bug to be gone.
std::optional<std::string> doubt_of_fix(Worker& worker, const Scenario& scenario,
                                        const std::optional<Recorded>& recorded);

}  // namespace tenure

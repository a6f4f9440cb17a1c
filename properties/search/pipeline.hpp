// What becomes of a failure, whether a search, a fuzzer or a file met it:
//
//   confirm ─► shrink ─► what it needs ─► save
#pragma once

#include <chrono>

#include "tenure/properties/search/replay.hpp"

namespace tenure {

struct PipelineOptions {
  bool keep_policy = true;
  unsigned jobs = 1;
  std::optional<std::chrono::duration<double>> time = std::nullopt;
  Exclusions exclusions{};  // that the result must keep to, if the failure does
  Bytes longest_object = ~Bytes{0};
  std::uint64_t cases_before = 0;  // in its search
  EarlierCases earlier = nullptr;
  std::function<void(const Counterexample&)> on_progress = nullptr;  // at each simpler scenario
};

// Ctrl-C, `time` and the worker's own deadline end it with the best so far, marked as interrupted.
// A failure that never comes back stays as it was seen. Throws InputError.
Counterexample investigate(Worker& worker, const Finding& seen,
                           const PipelineOptions& options = {});

// Only the last stage, for a counterexample from before needs were recorded.
Ingredients needs_of(Worker& worker, const Finding& found);

// Keeps one finding in a folder as it improves. Each version is on disk before the last one goes.
class Saver {
 public:
  Saver(std::filesystem::path folder, SubjectSpec subject)
      : folder_(std::move(folder)), subject_(std::move(subject)) {}

  // Returns the file. Throws InputError.
  const std::string& save(const Counterexample& found);

 private:
  std::filesystem::path folder_;
  SubjectSpec subject_;
  std::string file_;
  bool is_ours_ = false;  // and not the file of an earlier run
};

}  // namespace tenure

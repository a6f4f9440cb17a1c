// Runs the cases of a source on workers until one fails.
#pragma once

#include <chrono>
#include <functional>
#include <map>
#include <optional>
#include <string>

#include "tenure/properties/search/case_source.hpp"
#include "tenure/properties/search/findings.hpp"
#include "tenure/properties/worker/worker.hpp"

namespace tenure {

struct Search {
  CaseSource source;
  std::uint64_t cases = 0;
  std::optional<std::chrono::duration<double>> time = std::nullopt;  // whichever comes first
  unsigned jobs = 1;
  std::vector<std::string> ignored{};  // signatures of failures that do not end the search
  std::function<void(const Tally&)> on_progress = nullptr;
};

struct SearchResult {
  Tally tally;
  Cases cases;
  std::uint64_t gapless = 0;  // all the cases before this one ended, and passed or were ignored
  std::optional<Worker::Stop> stop;              // the failing case with the lowest index
  std::map<std::string, std::uint64_t> ignored;  // how many cases each signature ended
};

// Unless the time or Ctrl-C ends it, the result depends on the seed and not on the jobs.
// It prepares the source. Throws InputError.
SearchResult search(const SubjectSpec& subject, Search& search);

// About ten seconds' worth.
std::uint64_t default_cases(const Plan& plan);

}  // namespace tenure

// The failure that the comments of a counterexample file record.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "tenure/properties/search/scenario_file.hpp"

namespace tenure {

struct RecordedFailure {
  Violation violation;  // without its reasons and its statement
  bool flaky = false;
  bool sanitized = false;
  // Without a `signature` line, the function that a crash names may be a neighbour of the true one.
  bool has_signature = false;

  // Whether the file's scenario, in failing so, still fails as it did. Numbers in the messages may
  // differ, since they can be hashes, stray bytes or amounts of memory.
  [[nodiscard]] bool matches(const Violation& seen) const;
};

// None if no comment names a rule.
std::optional<RecordedFailure> recorded_failure(std::string_view text);

// For a finding's file that has passed leniently: why that does not show its bug to be gone.
std::optional<std::string> doubt_of_fix(Worker& worker, const ScenarioFile& file);

// A message without its numbers, its single letters and what stands in brackets.
std::string wording_of(std::string_view message);

}  // namespace tenure

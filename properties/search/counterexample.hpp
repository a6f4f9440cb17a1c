// A failure with all that has been found out about it, and the file that keeps it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "tenure/properties/checker/finding.hpp"
#include "tenure/properties/search/ingredients.hpp"
#include "tenure/properties/worker/subjects.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure {

// How often a failure comes back, and in what kind of process.
struct Recurrence {
  enum class Process : std::uint8_t {
    any,
    fresh,  // that has opened no heap yet
    used,
  };
  std::uint64_t failures = 1;
  std::uint64_t runs = 1;
  Process process = Process::any;
  std::uint64_t earlier_cases = 0;  // of its search, that must have used the process

  [[nodiscard]] bool is_flaky() const { return failures < runs || process == Process::used; }
  // So many runs miss it about once in fifty.
  [[nodiscard]] std::uint64_t runs_to_meet() const {
    return failures == runs ? 1 : 4 * runs / std::max<std::uint64_t>(failures, 1);
  }
};

struct Counterexample : Finding {
  Recurrence recurrence{};
  std::optional<Ingredients> needs = std::nullopt;  // until they have been worked out
  bool sanitized = false;                           // it was found on that build
};

// The broken rule, the step, expected against actual, and the model's reasons.
std::string describe(const Violation& violation, const Scenario& scenario);
// The same, and then how often it fails and what it needs.
std::string describe(const Counterexample& found);

// A .gc file, with the above in the comments at its head.
std::string counterexample_text(const Counterexample& found, const SubjectSpec& subject);
// Named by its rule and its content, so that it overwrites no other.
std::string counterexample_name(const Finding& finding, const SubjectSpec& subject);
// What the subject printed goes beside it, into output_file(path). Throws InputError.
void write_counterexample(const Counterexample& found, const SubjectSpec& subject,
                          const std::filesystem::path& path);
inline std::string output_file(const std::string& path) { return path + ".log"; }

// What the head of such a file records, with no scenario. None if no comment names a rule.
// Throws InputError if its needs cannot be read.
struct Recorded : Counterexample {
  // Release 0.1 wrote none, and the function that its crash names may be a neighbour of the true
  // one.
  bool has_signature = false;
  std::string found_on;  // as subject_arguments() gave it

  [[nodiscard]] bool matches(const Violation& seen) const;
};
std::optional<Recorded> read_head(const Source& source);

// "--subject NAME", quoted for a shell, and "--timeout" and "--sanitized" if it takes them.
std::string subject_arguments(const SubjectSpec& subject);
std::string shell_quoted(std::string_view word);

}  // namespace tenure

// What `tenure check` found, and its three forms: text, JSON and JUnit XML.
#pragma once

#include <optional>
#include <string>

#include "tenure/properties/search/check_run.hpp"
#include "tenure/properties/search/counterexample.hpp"

namespace tenure::report {

// Writes the commands that a reader can paste.
struct CommandLine {
  std::string program;  // as it was typed
  SubjectSpec subject;
  std::optional<std::string> policy = std::nullopt;

  // "tenure check FILE --subject heap". Nothing without a file.
  [[nodiscard]] std::string to(std::string_view verb, const FindingRecord& record) const;
};

// "3 steps with a hidden order, ..."
std::string format_exactness(const Exactness& exactness);
// The scenario and then the verdict, unless it is unshrunk or long.
std::string format_counterexample(const Counterexample& found);
// Its file, and the command that replays it.
std::string format_saved(const FindingRecord& record, const CommandLine& command);
// "Shrunk from 80 statements to 3"
std::string format_shrinking(const Scenario& from, const Counterexample& found);
// "minor collections: 12 of 3,000 collections were minor ones"
std::string format_shortfall(const Shortfall& shortfall);
// A line for each.
std::string format_shortfalls(const std::vector<Shortfall>& shortfalls);
// What the plan of checks left out, and what the user did.
std::vector<std::string> all_not_checked(const CheckResults& results);
std::vector<std::string> not_checked(const Exclusions& exclusions,
                                     const std::map<std::string, std::uint64_t>& ignored);

std::string format_not_checked(const std::vector<std::string>& checks);

// "300 cases: 298 passed, 1 failed, 1 unfinished"
std::string format_cases(const CheckResults& results);
// The last lines of a run.
std::string format_summary(const CheckResults& results);

std::string format_json(const CheckResults& results, const CommandLine& command);
// So that a run which ends in an error leaves no pass behind. Any other file stays.
void remove_earlier_junit(const std::filesystem::path& path);
std::string format_junit(const CheckResults& results, const CommandLine& command);

}  // namespace tenure::report

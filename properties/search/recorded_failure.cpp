#include "tenure/properties/search/recorded_failure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "tenure/properties/search/counterexample.hpp"
#include "tenure/scenario/text/characters.hpp"

namespace tenure {
namespace {

std::optional<Rule> rule_named_in(std::string_view value) {
  for (std::size_t i = 0; i < rule_count; ++i) {
    const auto rule = static_cast<Rule>(i);
    if (value.substr(0, value.find(':')) == name_of(rule)) return rule;
  }
  return std::nullopt;
}

// Each comment's first word and the rest of it, from the one that names a rule on.
std::map<std::string, std::string> header_of(std::string_view text) {
  std::map<std::string, std::string> header;
  std::istringstream lines{std::string(text)};
  for (std::string line; std::getline(lines, line);) {
    if (line.find('#') == std::string::npos) continue;
    std::istringstream words(line.substr(line.find('#') + 1));
    std::string label;
    std::string value;
    std::getline(words >> label >> std::ws, value);
    value.erase(value.find_last_not_of(" \t\r") + 1);
    if (!header.empty() || (label == "rule" && rule_named_in(value))) header.emplace(label, value);
  }
  return header;
}

std::string_view cause_of(const Violation& crash) {
  return std::string_view(crash.frame).substr(0, crash.frame.find(" in "));
}

}  // namespace

std::optional<RecordedFailure> recorded_failure(std::string_view text) {
  std::map<std::string, std::string> header = header_of(text);
  const std::optional<Rule> rule = rule_named_in(header["rule"]);
  if (!rule) return std::nullopt;
  RecordedFailure record{
      .violation = {*rule, header["about"], header["expected"], header["actual"]},
      .flaky = header.contains("flaky"),
      .sanitized = header["found"].ends_with(" --sanitized"),
      .has_signature = header.contains("signature")};
  Violation& violation = record.violation;
  std::string& step = header["step"];
  if (step.starts_with("after ")) step.erase(0, step.find(' '));
  violation.step = std::strtoull(step.c_str(), nullptr, 10);
  if (const std::size_t colon = header["signature"].find(": "); colon != std::string::npos) {
    violation.frame = header["signature"].substr(colon + 2);
  } else if (*rule == Rule::crash) {
    violation.frame = violation.actual;
  } else if (*rule == Rule::expectation) {
    violation.frame = violation.actual + " in place of " + violation.expected;
  }
  return record;
}

bool RecordedFailure::matches(const Violation& seen) const {
  // As it would be read back, so that both have been cut and cleaned alike.
  const Violation now =
      recorded_failure(counterexample_text({{}, seen}, {})).value_or(RecordedFailure{}).violation;
  const Rule rule = violation.rule;
  const bool varies = flaky || rule == Rule::bounded_heap || rule == Rule::memory_blow_up;
  if (now.rule != rule || (now.step != violation.step && !varies)) return false;
  if (rule == Rule::expectation) return now.frame == violation.frame;
  if (rule >= Rule::crash) {
    if (has_signature) return now.frame == violation.frame;
    return rule != Rule::crash || cause_of(now) == cause_of(violation);
  }
  const auto is_same = [&](std::string Violation::*message) {
    return wording_of(now.*message) == wording_of(violation.*message);
  };
  if (varies) return true;
  // Release 0.1 wrote no signature, and worded some messages otherwise.
  return has_signature ? is_same(&Violation::expected) && is_same(&Violation::actual)
                       : is_same(&Violation::expected) || is_same(&Violation::what);
}

std::optional<std::string> doubt_of_fix(Worker& worker, const ScenarioFile& file) {
  const std::optional<RecordedFailure> recorded = recorded_failure(file.source.text);
  if (recorded && recorded->sanitized && !worker.spec().sanitized)
    return "it was found with --sanitized";
  if (file.scenario.statements.empty() && (!recorded || recorded->violation.step != 0))
    return "it has no statement";
  try {
    worker.restart();
    worker.check(file.scenario, {});
  } catch (const StatementError& error) {
    return fmt::format("line {} cannot run: {}", error.line, error.what());
  }
  return std::nullopt;
}

std::string wording_of(std::string_view message) {
  std::string outside;
  int depth = 0;
  for (const char c : message) {
    if (c == '(') ++depth;
    if (depth == 0) outside += c;
    if (c == ')' && depth > 0) --depth;
  }
  std::string wording;
  std::istringstream words(outside);
  for (std::string word; words >> word;) {
    if (word.size() > 1 && std::ranges::none_of(word, text::is_digit))
      wording += (wording.empty() ? "" : " ") + word;
  }
  return wording;
}

}  // namespace tenure

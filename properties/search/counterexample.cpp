#include "tenure/properties/search/counterexample.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <sstream>

#include "tenure/properties/search/files.hpp"
#include "tenure/scenario/input_error.hpp"
#include "tenure/scenario/text/characters.hpp"

namespace tenure {
namespace {

constexpr std::string_view no_needs = "nothing that a case can do without";

std::optional<Rule> rule_named_in(std::string_view value) {
  for (std::size_t i = 0; i < rule_count; ++i) {
    const auto rule = static_cast<Rule>(i);
    if (value.substr(0, value.find(':')) == name_of(rule)) return rule;
  }
  return std::nullopt;
}

struct HeadLine {
  std::string value;
  std::uint32_t number = 0;
};

// Each comment's first word and the rest of it, from the one that names a rule to the scenario.
std::map<std::string, HeadLine> head_lines(std::string_view text) {
  std::map<std::string, HeadLine> head;
  std::istringstream lines{std::string(text)};
  std::uint32_t number = 1;
  for (std::string line; std::getline(lines, line); ++number) {
    if (line.find('#') == std::string::npos) continue;
    std::istringstream words(line.substr(line.find('#') + 1));
    std::string label;
    std::string value;
    std::getline(words >> label >> std::ws, value);
    value.erase(value.find_last_not_of(" \t\r") + 1);
    if (label.ends_with(':')) label.pop_back();
    if (!head.empty() || (label == "rule" && rule_named_in(value)))
      head.emplace(label, HeadLine{value, number});
  }
  return head;
}

Recurrence recurrence_in(std::map<std::string, HeadLine>& head) {
  Recurrence recurrence;
  if (head.contains("flaky")) {
    std::string words;
    std::istringstream line(head["flaky"].value);  // it failed in 3 of 900 runs
    line >> words >> words >> words >> recurrence.failures >> words >> recurrence.runs;
    if (!line || recurrence.failures > recurrence.runs) recurrence = {0, 3};
  }
  if (head["process"].value.starts_with("fresh")) recurrence.process = Recurrence::Process::fresh;
  if (head["process"].value.starts_with("used")) recurrence.process = Recurrence::Process::used;
  return recurrence;
}

}  // namespace

std::string describe(const Violation& violation, const Scenario& scenario) {
  std::string step = violation.step == 0 ? "before the first" : std::to_string(violation.step);
  if (violation.statement && *violation.statement < scenario.statements.size()) {
    const Statement& statement = scenario.statements[*violation.statement];
    if (!is_step(statement.op) && violation.step != 0) step = "after " + step;
    step += ": " + format_statement(scenario, statement);
    if (statement.line != 0) step += fmt::format("  (line {})", statement.line);
  }
  std::string text =
      fmt::format("rule      {}: {}\nstep      {}\nabout     {}\nexpected  {}\nactual    {}\n",
                  name_of(violation.rule), claim_of(violation.rule), step, violation.what,
                  violation.expected, violation.actual);
  const char* label = violation.rule == Rule::crash ? "" : "because";
  for (const std::string& reason : violation.reasons) {
    text += fmt::format("{:10}{}\n", std::exchange(label, ""), text::harmless(reason, 300));
  }
  return text;
}

std::string describe(const Counterexample& found) {
  std::string text = describe(found.violation, found.scenario);
  const Recurrence& recurrence = found.recurrence;
  if (recurrence.failures < recurrence.runs)
    text +=
        fmt::format("flaky     it failed in {} of {} runs\n", recurrence.failures, recurrence.runs);
  if (recurrence.process == Recurrence::Process::fresh)
    text += "process   fresh: it fails only in the first heap that a process opens\n";
  if (recurrence.process == Recurrence::Process::used) {
    text += fmt::format("process   used: it needs what {} left in the process\n",
                        recurrence.earlier_cases == 0
                            ? "earlier runs"
                            : fmt::format("the earlier cases of its search, the last {},",
                                          recurrence.earlier_cases));
  }
  if (found.needs)
    text +=
        fmt::format("needs     {}\n", found.needs->empty() ? no_needs : to_string(*found.needs));
  return text;
}

std::string counterexample_text(const Counterexample& found, const SubjectSpec& subject) {
  std::istringstream lines(
      fmt::format("{}signature {}\nfound on  {}{}", describe(found), found.violation.signature(),
                  subject_arguments(subject),
                  found.interrupted ? "\nshrunk    in part: it is not minimal" : ""));
  std::string text;
  for (std::string line; std::getline(lines, line);)
    text += "# " + text::harmless(line, 4000) + "\n";
  return text + format_scenario(found.scenario);
}

std::string counterexample_name(const Finding& finding, const SubjectSpec& subject) {
  const std::size_t hash =
      std::hash<std::string>{}(subject.name + format_scenario(finding.scenario)) & 0xffffffff;
  return fmt::format("{}-{:08x}.gc", name_of(finding.violation.rule), hash);
}

void write_counterexample(const Counterexample& found, const SubjectSpec& subject,
                          const std::filesystem::path& path) {
  write_file(path, counterexample_text(found, subject));
  if (!found.violation.output.empty() && is_regular_file(symlink_status(path)))
    write_file(output_file(path), found.violation.output);
}

std::optional<Recorded> read_head(const Source& source) {
  std::map<std::string, HeadLine> head = head_lines(source.text);
  const std::optional<Rule> rule = rule_named_in(head["rule"].value);
  if (!rule) return std::nullopt;
  Recorded record;
  record.has_signature = head.contains("signature");
  record.found_on = head["found"].value;
  record.found_on.erase(0, record.found_on.find("--subject"));
  record.sanitized = record.found_on.ends_with(" --sanitized");
  record.recurrence = recurrence_in(head);

  Violation& violation = record.violation;
  violation = {*rule, head["about"].value, head["expected"].value, head["actual"].value};
  std::string& step = head["step"].value;
  if (step.starts_with("after ")) step.erase(0, step.find(' '));
  violation.step = std::strtoull(step.c_str(), nullptr, 10);
  const std::string& signature = head["signature"].value;
  if (const std::size_t colon = signature.find(": "); colon != std::string::npos) {
    violation.frame = signature.substr(colon + 2);
  } else if (*rule == Rule::crash) {
    violation.frame = violation.actual;
  } else if (*rule == Rule::expectation) {
    violation.frame = violation.actual + " in place of " + violation.expected;
  }

  if (!head.contains("needs")) return record;
  const HeadLine& needs = head["needs"];
  try {
    record.needs =
        needs.value.starts_with("nothing") ? Ingredients{} : parse_ingredients(needs.value);
  } catch (const InputError& error) {
    throw InputError(message_at(source, needs.number, error.what()));
  }
  return record;
}

bool Recorded::matches(const Violation& seen) const {
  const auto place = [&](const std::string& frame) {
    const bool is_vague = !has_signature && seen.rule >= Rule::crash;
    return text::harmless(is_vague ? frame.substr(0, frame.find(" in ")) : frame, 300);
  };
  return seen.rule == violation.rule && ((!has_signature && seen.rule > Rule::crash) ||
                                         place(seen.frame) == place(violation.frame));
}

std::string subject_arguments(const SubjectSpec& subject) {
  return "--subject " + shell_quoted(subject.name) +
         (subject.timeout ? fmt::format(" --timeout {}s", subject.timeout->count()) : "") +
         (subject.sanitized ? " --sanitized" : "");
}

std::string shell_quoted(std::string_view word) {
  const auto is_plain = [](char c) {
    return text::is_letter(c) || text::is_digit(c) ||
           std::string_view("-_./:=+,@").find(c) != std::string_view::npos;
  };
  if (!word.empty() && std::ranges::all_of(word, is_plain)) return std::string(word);
  std::string quoted = "'";
  for (const char c : word) quoted += c == '\'' ? "'\\''" : std::string(1, c);
  return quoted + "'";
}

}  // namespace tenure

#include <fmt/format.h>

#include <fstream>
#include <map>
#include <nlohmann/json.hpp>

#include "tenure/properties/shrinker/order.hpp"
#include "tenure/report/exhaustive.hpp"
#include "tenure/report/results.hpp"
#include "tenure/scenario/text/characters.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure::report {
namespace {

using OrderedJson = nlohmann::ordered_json;

constexpr std::string_view junit_start = R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="tenure")";

OrderedJson to_json(const std::string& name, const FindingRecord& record,
                    const Counterexample& finding, const CommandLine& command) {
  const Violation& violation = finding.violation;
  constexpr std::array processes{"any", "fresh", "used"};
  OrderedJson needs = finding.needs ? OrderedJson::array() : OrderedJson();
  for (const Ingredient& need : finding.needs.value_or(Ingredients{})) needs.push_back(need.name);
  return {{"name", name},
          {"rule", name_of(violation.rule)},
          {"signature", violation.signature()},
          {"step", violation.step},
          {"about", violation.what},
          {"expected", violation.expected},
          {"actual", violation.actual},
          {"because", violation.reasons},
          {"standing", name_of(record.standing)},
          {"cases", record.cases},
          {"known", record.standing == Standing::known},
          {"flaky", finding.recurrence.is_flaky()},
          {"failures", finding.recurrence.failures},
          {"runs", finding.recurrence.runs},
          {"process", processes.at(static_cast<std::size_t>(finding.recurrence.process))},
          {"needs", needs},
          {"interrupted", finding.interrupted},
          {"statements", count_statements(finding.scenario)},
          {"steps", count_steps(finding.scenario.statements)},
          {"scenario", format_scenario(finding.scenario)},
          {"file", record.file},
          {"replay", command.to("check", record)}};
}

OrderedJson to_json(const Exhaustive& claim, const CheckResults& results) {
  const SpeltAlphabet alphabet(claim.alphabet);
  return {{"asked_depth", claim.asked_depth},
          {"depth", claim.depth ? OrderedJson(*claim.depth) : OrderedJson()},
          {"scenarios", claim.scenarios},
          {"shortest", claim.found_shortest},
          {"alphabet",
           {{"variables", alphabet.variables},
            {"heaps", alphabet.heaps},
            {"statements", alphabet.statements},
            {"then_reuse", !results.profile.validates_references}}},
          {"except", not_checked(results.exclusions, results.ignored)}};
}

std::string escaped(std::string_view text) {
  std::string xml;
  for (std::size_t first = 0; first <= text.size();) {
    const std::string_view line = text.substr(first, text.find('\n', first) - first);
    if (first != 0) xml += "&#10;";
    first += line.size() + 1;
    for (const char c : text::harmless(line, line.size() + 1)) {
      const bool special = c == '<' || c == '>' || c == '&' || c == '"';
      xml += special ? fmt::format("&#{};", int{c}) : std::string(1, c);
    }
  }
  return xml;
}

// Jenkins shows only what follows the last dot.
std::string class_name(const SubjectSpec& subject) {
  std::string name = subject.name;
  if (const std::size_t suffix = name.find(".so"); suffix != std::string::npos) {
    name.erase(suffix, 3);
    name.erase(0, name.rfind('/', suffix) + 1);
  }
  std::ranges::replace(name, '.', '_');
  return name;
}

// What stands inside a <testcase>: its element's name, and the element.
std::pair<std::string_view, std::string> junit_outcome(const CheckResults& results,
                                                       const CheckResults::Test& test,
                                                       const CommandLine& command) {
  const auto element = [](std::string_view name, const std::string& message,
                          const std::string& text) {
    return std::pair(name, fmt::format(R"(<{0} message="{1}">{2}</{0}>)", name, escaped(message),
                                       escaped(text)));
  };
  if (!test.has_evidence) {
    return element("error", results.evidence.cut_short ? "interrupted" : "nothing was checked",
                   format_cases(results));
  }
  if (!test.record) return {};
  const FindingRecord& record = results.findings.records.at(*test.record);
  const bool known = record.standing == Standing::known;
  return element(known ? "skipped" : "failure", (known ? "known: " : "") + record.signature,
                 format_counterexample(record.finding.value_or(Counterexample{})) + "replay    " +
                     command.to("check", record));
}

}  // namespace

std::string format_json(const CheckResults& results, const CommandLine& command) {
  const Tally& tally = results.tally;
  OrderedJson json{
      {"passed", results.conclusion() == Conclusion::passed},
      {"conclusion", name_of(results.conclusion())},
      {"subject", results.subject.name},
      {"seed", results.seed ? OrderedJson(*results.seed) : OrderedJson()},
      {"exhaustive", results.exhaustive ? to_json(*results.exhaustive, results) : OrderedJson()},
      {"cases", results.cases.started()},
      {"cases_passed", results.cases.passed},
      {"cases_failed", results.cases.failed},
      {"cases_unfinished", results.cases.unfinished},
      {"cases_known", results.ignored_cases()},
      {"steps", tally.steps},
      {"seconds", results.time.count()},
      {"seconds_to_first_failure",
       results.time_to_failure ? OrderedJson(results.time_to_failure->count()) : OrderedJson()},
      {"minor_collections", tally.minor_collections},
      {"full_collections", tally.full_collections},
      {"unasked_collections", tally.unasked_collections},
      {"hidden_steps", tally.exactness.hidden},
      {"loose_steps", tally.exactness.loose},
      {"not_checked", all_not_checked(results)},
      {"hardly_exercised", OrderedJson::array()},
      {"no_longer_failing", OrderedJson::array()},
      {"findings", OrderedJson::array()}};
  for (const Shortfall& each : results.shortfalls) {
    json["hardly_exercised"].push_back({{"what", each.what},
                                        {"count", each.count},
                                        {"of", each.of},
                                        {"text", format_shortfall(each)}});
  }
  for (const FindingRecord& record : results.findings.records) {
    if (record.standing == Standing::fixed) json["no_longer_failing"].push_back(record.file);
  }
  for (const CheckResults::Test& test : results.tests) {
    if (!test.record) continue;
    const FindingRecord& record = results.findings.records.at(*test.record);
    if (record.finding)
      json["findings"].push_back(to_json(test.name, record, *record.finding, command));
  }
  for (std::size_t i = 0; i < question_count; ++i) {
    const Tally::Sides& sides = tally.questions[i];
    json["comparisons"][std::string(name_of(static_cast<Question>(i)))] = {
        {"no", sides[0]}, {"barely_no", sides[1]}, {"barely_yes", sides[2]}, {"yes", sides[3]}};
  }
  for (std::size_t i = 0; i < outcome_count; ++i) {
    json["outcomes"][std::string(name_of(static_cast<Outcome>(i)))] = tally.outcomes[i];
  }
  return json.dump(2, ' ', false, OrderedJson::error_handler_t::replace) + "\n";
}

void remove_earlier_junit(const std::filesystem::path& path) {
  std::error_code absent;
  if (!is_regular_file(symlink_status(path, absent))) return;
  std::string start(junit_start.size(), '\0');
  std::ifstream(path).read(start.data(), std::ssize(start));
  if (start == junit_start) std::filesystem::remove(path, absent);
}

std::string format_junit(const CheckResults& results, const CommandLine& command) {
  std::string tests;
  std::map<std::string_view, std::size_t> counts;
  for (const CheckResults::Test& test : results.tests) {
    const auto [kind, outcome] = junit_outcome(results, test, command);
    ++counts[kind];
    tests += fmt::format(
        "    <testcase classname=\"tenure.{}\" name=\"{}\" time=\"{:.3f}\">{}</testcase>\n",
        escaped(class_name(results.subject)), escaped(test.name), test.time.count(), outcome);
  }
  std::string properties;
  const auto add = [&](std::string_view name, const auto& value) {
    properties += fmt::format("      <property name=\"{}\" value=\"{}\"/>\n", name, value);
  };
  if (results.seed) add("seed", *results.seed);
  if (results.exhaustive) add("exhaustive", escaped(format_claim(results)));
  add("cases", results.cases.started());
  add("cases_passed", results.cases.passed);
  add("cases_failed", results.cases.failed);
  add("cases_unfinished", results.cases.unfinished);
  for (const std::string& each : all_not_checked(results)) add("not_checked", escaped(each));
  for (const Shortfall& each : results.shortfalls)
    add("hardly_exercised", escaped(format_shortfall(each)));
  return fmt::format(R"({} tests="{}" failures="{}" errors="{}" skipped="{}" time="{:.3f}">
    <properties>
{}    </properties>
{}  </testsuite>
</testsuites>
)",
                     junit_start, results.tests.size(), counts["failure"], counts["error"],
                     counts["skipped"], results.time.count(), properties, tests);
}

}  // namespace tenure::report

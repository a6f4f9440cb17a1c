#include "tenure/report/results.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

#include "tenure/properties/shrinker/order.hpp"
#include "tenure/report/exhaustive.hpp"
#include "tenure/report/words.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure::report {

namespace {

// The rule table, with the rows that these policies have.
std::string format_table(const Tally& tally, const std::vector<Policy>& policies) {
  constexpr std::string_view row = "{:21}{:26}{:>12}{:>12}{:>12}{:>12}\n";
  std::string table =
      fmt::format(row, "rule", "comparison", "no", "barely no", "barely yes", "yes");
  for (std::size_t i = 0; i < question_count; ++i) {
    const auto question = static_cast<Question>(i);
    const Tally::Sides& sides = tally.questions[i];
    if (!in_play(question, tally, policies)) continue;
    table += fmt::format(row, name_of(rule_of(question)), name_of(question), grouped(sides[0]),
                         grouped(sides[1]), grouped(sides[2]), grouped(sides[3]));
  }
  constexpr std::string_view short_row = "{:21}{:62}{:>12}\n";
  table += "\n" + fmt::format(short_row, "rule", "outcome", "times");
  for (std::size_t i = 0; i < outcome_count; ++i) {
    const auto outcome = static_cast<Outcome>(i);
    if (!in_play(outcome, tally, policies)) continue;
    table += fmt::format(short_row, name_of(rule_of(outcome)), name_of(outcome),
                         grouped(tally.outcomes[i]));
  }
  return table;
}

std::string format_coverage(const CheckResults& results) {
  const Tally& tally = results.tally;
  std::string text = format_claim(results) + format_shortfalls(results.shortfalls);
  if (tally.exactness.hidden + tally.exactness.loose != 0)
    text += format_exactness(tally.exactness) + "\n";
  text += format_not_checked(all_not_checked(results));
  const bool ran_model =
      std::ranges::any_of(tally.outcomes, [](std::uint64_t count) { return count != 0; });
  if (!ran_model || !results.is_search()) return text;
  text += "\n" + format_table(tally, results.policies);
  const std::vector<std::string> never = missed(tally, results.policies);
  return never.empty() ? text : text + fmt::format("\nnever reached: {}\n", fmt::join(never, "; "));
}

}  // namespace

std::string CommandLine::to(std::string_view verb, const FindingRecord& record) const {
  if (record.file.empty()) return "";
  SubjectSpec build = subject;
  build.sanitized = record.sanitized;
  return fmt::format("{} {} {} {}{}", shell_quoted(program), verb, shell_quoted(record.file),
                     subject_arguments(build), policy ? " --policy " + shell_quoted(*policy) : "");
}

std::vector<std::string> not_checked(const Exclusions& exclusions,
                                     const std::map<std::string, std::uint64_t>& ignored) {
  std::vector<std::string> lines;
  if (!exclusions.without.empty()) lines.push_back(to_string(exclusions.without) + " (--without)");
  for (const Ingredients& needs : exclusions.known) {
    lines.push_back(fmt::format("cases with {}{} (what a known bug needs)",
                                needs.size() > 1 ? "all of " : "", to_string(needs)));
  }
  for (const auto& [signature, cases] : ignored) {
    lines.push_back(
        fmt::format("{}, which ended {} (--ignore)", signature, counted(cases, "case")));
  }
  return lines;
}

std::vector<std::string> all_not_checked(const CheckResults& results) {
  std::vector<std::string> lines = not_checked(results.exclusions, results.ignored);
  std::ranges::copy(tenure::not_checked(results.profile, results.tally.omissions),
                    std::back_inserter(lines));
  return lines;
}

std::string format_exactness(const Exactness& exactness) {
  return fmt::format("{} with a hidden order, {} of them checked exactly; {} loose",
                     counted(exactness.hidden, "step"),
                     grouped(exactness.hidden - exactness.loose_and_hidden),
                     grouped(exactness.loose));
}

std::string format_counterexample(const Counterexample& found) {
  constexpr std::size_t shown_at_each_end = 100;
  const std::string scenario = format_scenario(found.scenario);
  const std::size_t count = std::ranges::count(scenario, '\n');
  std::string text;
  std::istringstream lines(scenario);
  std::size_t number = 0;
  for (std::string line; std::getline(lines, line); ++number) {
    if (number < shown_at_each_end || count - number <= shown_at_each_end) {
      text += (line.empty() ? "" : "    ") + line + "\n";
    } else if (number == shown_at_each_end) {
      text += fmt::format("    ... {}, which its file has\n",
                          counted(count - 2 * shown_at_each_end, "more line"));
    }
  }
  constexpr std::size_t screenful = 40;
  const bool is_shrunk = !found.interrupted && found.recurrence.failures != 0 && count <= screenful;
  return is_shrunk ? text + "\n" + describe(found) : describe(found) + "\n" + text + "\n";
}

std::string format_saved(const FindingRecord& record, const CommandLine& command) {
  if (record.file.empty()) return "";
  std::error_code absent;
  const std::string output = output_file(record.file);
  return fmt::format("saved     {}\n{}replay    {}\n", record.file,
                     std::filesystem::exists(output, absent) ? "output    " + output + "\n" : "",
                     command.to("check", record));
}

std::string format_shrinking(const Scenario& from, const Counterexample& found) {
  if (found.recurrence.failures == 0) {
    return "It is flaky: it did not fail again, so here it is unshrunk. An earlier case may have "
           "damaged the process, and --sanitized may say which";
  }
  const char* early = interrupted ? " before Ctrl-C, so it is not minimal"
                      : found.needs
                          ? ", which is too long to be sure of, so it may not be minimal"
                          : " in the time that --shrink-time allows, so it is not minimal";
  return fmt::format("Shrunk from {} to {}{}", counted(count_statements(from), "statement"),
                     count_statements(found.scenario), found.interrupted ? early : "");
}

std::string format_shortfalls(const std::vector<Shortfall>& shortfalls) {
  std::string text;
  for (const Shortfall& each : shortfalls)
    text += "hardly exercised: " + format_shortfall(each) + "\n";
  return text;
}

std::string format_shortfall(const Shortfall& shortfall) {
  return fmt::format("{}: {} of {} {}", shortfall.what, grouped(shortfall.count),
                     grouped(shortfall.of), shortfall.measure);
}

std::string format_not_checked(const std::vector<std::string>& checks) {
  std::string text;
  for (const std::string& check : checks) text += "not checked: " + check + "\n";
  return text;
}

std::string format_cases(const CheckResults& results) {
  const Cases& cases = results.cases;
  const std::uint64_t known = results.ignored_cases();
  return fmt::format("{}: {} passed, {} failed{}, {} unfinished", counted(cases.started(), "case"),
                     grouped(cases.passed), grouped(cases.failed),
                     known != 0 ? fmt::format(" ({} ignored)", grouped(known)) : "",
                     grouped(cases.unfinished));
}

std::string format_summary(const CheckResults& results) {
  const Tally& tally = results.tally;
  const std::string cases = format_cases(results) + "\n";
  const bool counts =
      results.profile.has_usage || tally.minor_collections + tally.full_collections != 0;
  const std::string collections =
      !counts ? "collections not counted"
              : fmt::format("{} minor and {} full collections ({} started by the subject)",
                            grouped(tally.minor_collections), grouped(tally.full_collections),
                            grouped(tally.unasked_collections));
  const std::string totals =
      fmt::format("{}, {}, {}, in {:.1f} s\n{}", counted(tally.cases, "case"),
                  counted(tally.steps, "step"), collections, results.time.count(),
                  results.cases.passed == results.cases.started() ? "" : cases);
  switch (results.conclusion()) {
    case Conclusion::passed:
      return "PASSED " + totals + format_coverage(results);
    case Conclusion::cut_short:
      return "INTERRUPTED after " + totals + format_coverage(results);
    case Conclusion::unchecked:
      return fmt::format(
          "NOT CHECKED: {}\n{}",
          results.cases.passed + results.cases.unfinished != 0 && !results.is_search()
              ? "a file needs a build that the subject lacks"
              : "no case put the subject to work and ran to its end",
          cases);
    case Conclusion::failed:
      break;
  }
  return cases + format_claim(results);
}

}  // namespace tenure::report

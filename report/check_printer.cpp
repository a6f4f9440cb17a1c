#include "tenure/report/check_printer.hpp"

#include <fmt/format.h>

#include "tenure/report/exhaustive.hpp"
#include "tenure/report/output.hpp"

namespace tenure::report {
namespace {

std::string cases_option(const CheckResults& results) {
  return results.exhaustive ? fmt::format("--exhaustive {}", results.exhaustive->asked_depth)
                            : fmt::format("--seed {}", results.seed.value_or(0));
}

}  // namespace

void CheckPrinter::print(std::FILE* stream, const std::string& text) {
  progress_.reset();
  say(stream, "{}", text);
  std::fflush(stream);
  if (!activity_.empty()) progress_.emplace(activity_);
}

void CheckPrinter::note(const std::string& remark) { print(stderr, remark + "\n"); }

void CheckPrinter::began_search(const CheckResults& results) {
  std::string against;
  for (const Policy& policy : results.policies)
    against += (against.empty() ? " against " : ", ") + to_string(policy);
  print(out_, fmt::format("Checking {}{} with {}\n", results.subject.name, against,
                          cases_option(results)));
}

void CheckPrinter::checked(const Tally& so_far) {
  if (!progress_) return;
  progress_->show(fmt::format("checking: {}{}, {}", counted(so_far.cases, "case"), goal_,
                              counted(so_far.steps, "step")));
}

void CheckPrinter::heading_for(std::size_t depth, std::uint64_t total) {
  goal_ = fmt::format(" of {} for depth {}", grouped(total), depth);
}

void CheckPrinter::file_failed(const std::string& name, const FindingRecord& record) {
  if (!record.finding) return;
  print(out_, fmt::format("{} {}\n\n{}shrink    {} -o smallest.gc\n\n",
                          record.standing == Standing::known ? "KNOWN" : "FAILED", name,
                          describe(*record.finding), command_.to("shrink", record)));
}

void CheckPrinter::case_failed(std::uint64_t index, const FindingRecord& record) {
  activity_ = "shrinking";
  print(out_, fmt::format("Case {} broke {}. {}\n", grouped(index + 1), record.signature,
                          record.file.empty() ? "Shrinking it."
                                              : "Until it is shrunk, it is in " + record.file));
}

void CheckPrinter::shrinking(const Finding& best) {
  if (progress_) progress_->show_shrinking(best);
}

void CheckPrinter::shrunk(std::uint64_t index, const Scenario& from, const CheckResults& results) {
  const FindingRecord& record = results.findings.records.back();
  if (!record.finding) return;
  const Counterexample& found = *record.finding;
  activity_.clear();
  std::string text = fmt::format("FAILED in case {}. {}:\n\n{}{}", grouped(index + 1),
                                 format_shrinking(from, found), format_counterexample(found),
                                 format_saved(record, command_));
  if (found.recurrence.earlier_cases != 0)
    text += fmt::format("repeat    this search, with {} --jobs 1\n", cases_option(results));
  for (const FindingRecord& known : results.findings.records) {
    if (known.standing != Standing::known || known.signature != record.signature) continue;
    text += fmt::format(
        "compare   {}, which has the same signature. If the two are one bug, keep "
        "only the needs that they share\n",
        known.file);
  }
  print(out_, text);
}

void CheckPrinter::finished(const CheckResults& results) {
  activity_.clear();
  std::string text;
  for (const FindingRecord& record : results.findings.records) {
    if (results.is_search() && record.standing == Standing::known)
      text += fmt::format("KNOWN {} in {}\n", record.signature, record.file);
  }
  print(out_, text + format_summary(results));
}

}  // namespace tenure::report

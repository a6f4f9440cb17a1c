#include "tenure/properties/search/counterexample.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <sstream>

#include "tenure/scenario/text/characters.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure {

namespace fs = std::filesystem;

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

std::string counterexample_text(const Finding& finding, const SubjectSpec& subject) {
  std::istringstream lines(describe(finding.violation, finding.scenario) + "signature " +
                           finding.violation.signature() + "\nfound on  " +
                           subject_arguments(subject) +
                           (finding.flaky ? "\nflaky     it does not fail every time" : ""));
  std::string text;
  for (std::string line; std::getline(lines, line);)
    text += "# " + text::harmless(line, 400) + "\n";
  return text + format_scenario(finding.scenario);
}

std::string counterexample_name(const Finding& finding, const SubjectSpec& subject) {
  const std::size_t hash =
      std::hash<std::string>{}(subject.name + format_scenario(finding.scenario)) & 0xffffffff;
  return fmt::format("{}-{:08x}.gc", name_of(finding.violation.rule), hash);
}

fs::path save_counterexample(const Finding& finding, const SubjectSpec& subject,
                             const fs::path& folder) {
  fs::path path = folder / counterexample_name(finding, subject);
  std::error_code reported_by_write;
  fs::create_directories(folder, reported_by_write);
  write_file(path, counterexample_text(finding, subject));
  return path;
}

void write_file(const fs::path& path, std::string_view content) {
  // A device or a pipe, such as /dev/stdout, is written to and never replaced.
  std::error_code absent;
  const bool in_place = fs::is_other(path, absent) || fs::is_symlink(path, absent);
  const fs::path draft =
      in_place
          ? path
          : path.parent_path() / fmt::format(".{}.{}.part", path.filename().string(), getpid());
  const int file = open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  bool written = file >= 0;
  while (written && !content.empty()) {
    const ssize_t count = write(file, content.data(), content.size());
    written = count >= 0;
    if (written) content.remove_prefix(count);
  }
  written = written && (in_place || (fsync(file) == 0 && rename(draft.c_str(), path.c_str()) == 0));
  const int error = errno;
  if (file >= 0) close(file);
  if (written) return;
  if (!in_place) unlink(draft.c_str());
  throw InputError(fmt::format("cannot write {}: {}", path.string(), std::strerror(error)));
}

bool is_draft(const fs::path& path) {
  const std::string process = path.stem().extension();
  return path.filename().string().starts_with('.') && path.extension() == ".part" &&
         process.size() > 1 && std::ranges::all_of(process.substr(1), text::is_digit) &&
         fs::is_regular_file(path);
}

std::vector<fs::path> scenario_files(const std::vector<std::string>& paths) {
  std::vector<fs::path> files;
  for (const std::string& path : paths) {
    if (!fs::is_directory(path)) {
      files.emplace_back(path);
      continue;
    }
    const auto first = static_cast<std::ptrdiff_t>(files.size());
    for (const fs::path& file : fs::recursive_directory_iterator(path)) {
      if (file.extension() == ".gc" && !file.filename().string().starts_with('.'))
        files.push_back(file);
    }
    std::sort(files.begin() + first, files.end());
  }
  return files;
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

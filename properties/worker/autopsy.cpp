#include "tenure/properties/worker/autopsy.hpp"

#include <fmt/format.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstring>
#include <span>
#include <sstream>

#include "tenure/properties/worker/leaks.hpp"

namespace tenure {
namespace {

constexpr std::string_view leak_frame = "close() does not free the heap";
constexpr std::string_view first_frame = "it was in";

std::vector<std::string> lines_of(std::string_view text) {
  std::vector<std::string> lines;
  std::istringstream stream{std::string(text)};
  for (std::string line; std::getline(stream, line);) {
    if (!line.empty()) lines.push_back(line);
  }
  return lines;
}

Violation unfinished_step(Rule rule, const std::string& actual, const std::vector<Frame>& frames) {
  const std::string place = place_of(frames, &Frame::whole);
  Violation violation{rule, "the subject", "to finish the step",
                      place.empty() ? actual : actual + " " + place};
  constexpr std::size_t most_frames = 12;
  for (std::size_t i = 0; i < std::min(frames.size(), most_frames); ++i) {
    const Frame& frame = frames[i];
    violation.reasons.push_back(fmt::format("{} {}{}", i == 0 ? first_frame : "called by",
                                            frame.whole,
                                            frame.source.empty() ? "" : " (" + frame.source + ")"));
  }
  return violation;
}

// What a line of a checker's report says that the death was, which tells more than the signal.
std::optional<std::string> cause_in(const std::string& line) {
  constexpr std::string_view asan = "ERROR: AddressSanitizer: ";
  if (const std::size_t at = line.find(asan); at != std::string::npos) {
    const std::string rest = line.substr(at + asan.size());
    return "AddressSanitizer's " + rest.substr(0, rest.find_first_of(" :"));
  }
  if (line.find("runtime error: ") != std::string::npos) return "undefined behaviour";
  if (line.find(" panicked at ") != std::string::npos) return "a panic";
  if (line.starts_with(leak_notice)) return "a leak";
  if (line.starts_with("the driver ")) return line.substr(0, line.find(": "));
  return std::nullopt;
}

// A dying runtime first says what is wrong, and may then print pages of state. So these start at
// the first line with the gravest kind of word, and are the last lines if there is none.
std::span<const std::string> telling_lines(std::span<const std::string> lines) {
  constexpr std::size_t most_lines = 6;
  constexpr std::size_t lines_of_alarm = 3;
  if (lines.size() <= most_lines) return lines;
  using Words = std::set<std::string>;
  for (const Words& alarms : {Words{"assert", "assertion", "bug", "fatal", "panic", "terminate"},
                              Words{"abort", "corrupt", "error", "exception", "segmentation"}}) {
    const auto alarm = std::ranges::find_if(lines, [&](const std::string& line) {
      return std::ranges::any_of(words_in(line), [&](auto& word) { return alarms.contains(word); });
    });
    if (alarm != lines.end())
      return {alarm, std::min<std::size_t>(lines.end() - alarm, lines_of_alarm)};
  }
  return lines.last(most_lines);
}

}  // namespace

Violation death_by(int status, const std::vector<Frame>& frames, std::string_view output) {
  std::string cause = WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                                          : fmt::format("exit with status {}", WEXITSTATUS(status));
  const std::vector<std::string> printed = lines_of(output);
  std::span<const std::string> shown = telling_lines(printed);
  const auto report = std::ranges::find_if(printed, [](auto& line) { return !!cause_in(line); });
  if (report != printed.end()) {
    cause = cause_in(*report).value_or(cause);
    shown = {report,
             std::min<std::size_t>(printed.end() - report, cause == "undefined behaviour" ? 1 : 2)};
  }

  Violation violation = unfinished_step(Rule::crash, cause, frames);
  if (cause == "the driver gave an impossible answer")
    return {Rule::contract, "the subject", "what docs/drivers.md allows", *report, {}, cause};
  violation.frame = frames.empty() ? cause : cause + " " + place_of(frames);
  for (const std::string& line : shown)
    violation.reasons.push_back("it printed: " + line.substr(0, 300));
  return violation;
}

bool lacks_stack(const Violation& violation) {
  return violation.rule == Rule::crash && !violation.frame.starts_with("a leak") &&
         (violation.reasons.empty() || !violation.reasons.front().starts_with(first_frame));
}

void add_stack(Violation& crash, const Violation& traced) {
  if (traced.rule != Rule::crash || traced.step != crash.step || lacks_stack(traced)) return;
  crash.reasons = traced.reasons;
  // That need not be where it died, if the runtime handles such signals and carries on.
  crash.reasons.front().replace(0, first_frame.size(), "its last signal came in");
}

Violation hang_in(std::vector<Frame> frames, const std::string& actual) {
  // Which inlined part of a loop's function a sample meets is chance.
  std::erase_if(frames, [](const Frame& frame) { return frame.running && frame.inlined; });
  Violation violation = unfinished_step(Rule::hang, actual, frames);
  violation.frame = place_of(frames);
  return violation;
}

Violation blow_up_in(const std::vector<Frame>& frames) {
  return unfinished_step(Rule::memory_blow_up, "it was still taking more memory", frames);
}

Violation leak_of(Bytes kept, std::uint64_t heaps) {
  Violation violation{
      Rule::memory_blow_up, "the subject's close()", "to free what the heap took",
      fmt::format("the process kept {}M after {} heaps had been closed", kept / mib, heaps)};
  violation.reasons = {
      "free it in close(), or declare TENURE_PROCESS_PER_CASE if that cannot be done"};
  violation.frame = leak_frame;
  return violation;
}

bool is_leak(const Violation& violation) { return violation.frame == leak_frame; }

bool is_stall(const Violation& violation) {
  return violation.rule == Rule::hang ||
         (violation.rule == Rule::memory_blow_up && !is_leak(violation));
}

}  // namespace tenure

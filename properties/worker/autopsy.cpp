#include "tenure/properties/worker/autopsy.hpp"

#include <fmt/core.h>
#include <sys/wait.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <mutex>
#include <sstream>

#include "tenure/properties/worker/process.hpp"

namespace tenure {
namespace {

std::vector<std::string> lines_of(std::string_view text) {
  std::vector<std::string> lines;
  std::istringstream stream{std::string(text)};
  for (std::string line; std::getline(stream, line);) {
    if (!line.empty()) lines.push_back(line);
  }
  return lines;
}

// The first function on the stack that is the subject's own, and not a sanitizer's or ours.
std::string name_innermost(const std::vector<std::string>& command) {
  const Descriptor output = scratch_file();
  try {
    Process({.command = command, .descriptors = {output.get(), output.get()}}).wait();
  } catch (const InputError&) {
    return "the code at " + command.back();  // binutils is not installed
  }
  const std::vector<std::string> lines = lines_of(tail_of(output, mib));
  for (std::size_t i = 0; i < lines.size(); i += 2) {  // a function, then its file
    std::string name = lines[i];
    for (constexpr std::string_view noise = "(anonymous namespace)::";
         name.find(noise) != std::string::npos;) {
      name.erase(name.find(noise), noise.size());
    }
    name = name.substr(0, name.find('('));
    if (name.starts_with("tenure::") && !name.starts_with("tenure::impl")) {
      if (name == "tenure::publish_frames") continue;
      if (name.starts_with("tenure::Inspector") || name.starts_with("tenure::first_")) break;
    }
    // A failed check in Rust, or in a container of C++, ends deep in the standard library.
    constexpr std::array runtime{"__",       "handle",  "backtrace", "std::",
                                 "core::",   "<std::",  "<core::",   "<usize as",
                                 "<alloc::", "alloc::", "rust_",     "panic_abort::"};
    const auto starts_name = [&](const char* prefix) { return name.starts_with(prefix); };
    if (std::ranges::none_of(runtime, starts_name)) return name;
  }
  return "";
}

std::string innermost_function(const protocol::Board& board) {
  const std::size_t count = std::min(board.frame_count.load(), board.frames.size());
  if (count == 0) return "";
  const std::string module(board.module.data(), strnlen(board.module.data(), board.module.size()));
  std::vector<std::string> command{"addr2line", "--functions", "--demangle", "--exe=" + module};
  for (std::size_t i = 0; i < count; ++i) command.push_back(fmt::format("{:#x}", board.frames[i]));

  // Shrinking meets the same crash hundreds of times.
  static std::mutex mutex;
  static std::map<std::vector<std::string>, std::string> known;
  const std::scoped_lock lock(mutex);
  const auto [entry, is_new] = known.try_emplace(command);
  if (is_new) entry->second = name_innermost(command);
  return entry->second;
}

}  // namespace

Violation autopsy(int status, const protocol::Board& board, std::string_view output) {
  std::string cause = WIFSIGNALED(status) ? strsignal(WTERMSIG(status))
                                          : fmt::format("exit with status {}", WEXITSTATUS(status));
  std::vector<std::string> printed = lines_of(output);
  constexpr std::size_t most_lines = 6;
  std::size_t first = printed.size() - std::min(printed.size(), most_lines);
  std::size_t count = most_lines;
  for (std::size_t i = printed.size(); i-- > 0;) {
    constexpr std::string_view asan = "ERROR: AddressSanitizer: ";
    const std::size_t at = printed[i].find(asan);
    if (at != std::string::npos) {
      const std::string rest = printed[i].substr(at + asan.size());
      cause = "AddressSanitizer's " + rest.substr(0, rest.find_first_of(" :"));
    } else if (printed[i].find("runtime error: ") != std::string::npos) {
      cause = "undefined behaviour";
    } else if (printed[i].find(" panicked at ") != std::string::npos) {
      cause = "a panic";
    } else {
      continue;
    }
    first = i;
    count = cause == "undefined behaviour" ? 1 : 2;
  }

  const std::string function = innermost_function(board);
  Violation violation{.rule = Rule::crash, .what = "the subject", .expected = "to finish the step"};
  violation.frame = violation.actual = function.empty() ? cause : cause + " in " + function;
  for (std::size_t i = first; i < std::min(printed.size(), first + count); ++i) {
    violation.reasons.push_back("it printed: " + printed[i].substr(0, 300));
  }
  return violation;
}

}  // namespace tenure

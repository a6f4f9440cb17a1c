#include "channel.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <fstream>
#include <utility>

namespace tenure::driver {
namespace {

constexpr int request_descriptor = 3;
constexpr int answer_descriptor = 4;

// worker/autopsy.cpp reads these notices.
[[noreturn]] void end_with_notice(std::string_view notice) {
  fmt::print(stderr, "\nthe driver {}\n", notice);
  _exit(1);
}

[[noreturn]] void end_by(int signal) {
  std::signal(signal, SIG_DFL);
  raise(signal);
  end_with_notice(fmt::format("died of signal {}", signal));
}

[[noreturn]] void end_as(int status) {
  if (WIFSIGNALED(status)) end_by(WTERMSIG(status));
  _exit(WEXITSTATUS(status));
}

// Both ends lie above the numbers that the driver's will get.
std::array<int, 2> high_pipe() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) throw Unusable(std::strerror(errno));
  for (int& end : ends)
    close(std::exchange(end, fcntl(end, F_DUPFD_CLOEXEC, answer_descriptor + 1)));
  return ends;
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(), [](std::string& word) { return word.data(); });
  return pointers;
}

}  // namespace

void garbled(std::string_view expected, std::string_view actual) {
  end_with_notice(
      fmt::format("gave an impossible answer: {}, in place of {}", in_quotes(actual), expected));
}

Launcher::Launcher(std::string_view argument) : driver_(argument.substr(0, argument.find('\n'))) {
  std::string line;
  std::getline(std::ifstream(driver_), line);
  if (line.starts_with("\xEF\xBB\xBF")) line.erase(0, 3);
  std::ranges::replace_if(
      line, [](char each) { return each == '\t' || each == '\r'; }, ' ');
  line.erase(0, line.starts_with("#!") ? 2 : line.size());
  for (const std::string_view word : split(line, ' ')) {
    if (!words_.empty() || !(word.ends_with("/env") || word == "-S")) words_.emplace_back(word);
  }
  if (words_.empty()) {
    throw Unusable("its first line must name its interpreter, as in #!/usr/bin/env python3");
  }
  if (const auto lines = split(argument, '\n'); lines.size() > 1) words_[0] = lines[1];
}

std::vector<std::string> Launcher::command_for(const std::filesystem::path& file) const {
  std::vector<std::string> command = words_;
  command.push_back(file);
  return command;
}

std::string Launcher::path_variable() const {
  const char* const path = std::getenv("PATH");
  const std::filesystem::path folder = std::filesystem::path(words_[0]).parent_path();
  return fmt::format("PATH={}{}", folder.empty() ? "" : absolute(folder).string() + ':',
                     path != nullptr ? path : "/usr/bin");
}

Channel::Channel(const Launcher& launcher)
    : command_(launcher.command_for(launcher.driver())), path_variable_(launcher.path_variable()) {
  std::signal(SIGPIPE, SIG_IGN);  // a driver that has gone shows in the next read
  declarations_ = start();
  declarations_.require_whole();
}

// The driver gets a moment to see the end of its input, and to tidy up.
Channel::~Channel() {
  constexpr int moment_ms = 1000;
  close(std::exchange(requests_, -1));
  pollfd hang_up{answers_, 0};
  poll(&hang_up, 1, moment_ms);
  kill(-process_, SIGKILL);
  reap();
}

Declarations Channel::start() {
  const auto [their_requests, our_requests] = high_pipe();
  const auto [our_answers, their_answers] = high_pipe();
  requests_ = our_requests;
  answers_ = our_answers;
  unread_.clear();

  std::vector<std::string> environment{path_variable_};
  for (char** each = environ; *each != nullptr; ++each) {
    if (!std::string_view(*each).starts_with("PATH=")) environment.emplace_back(*each);
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, STDERR_FILENO, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, their_requests, request_descriptor);
  posix_spawn_file_actions_adddup2(&actions, their_answers, answer_descriptor);
  const int error = posix_spawnp(&process_, command_[0].c_str(), &actions, &attributes,
                                 pointers_to(command_).data(), pointers_to(environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  close(their_requests);
  close(their_answers);
  if (error != 0)
    throw Unusable(fmt::format("cannot start {}: {}", command_[0], std::strerror(error)));

  Declarations declarations;
  for (std::string_view line; (line = receive()) != "ready";) {
    if (!line.empty()) declarations.add(std::string(line));
  }
  return declarations;
}

int Channel::reap() {
  close(requests_);
  close(answers_);
  int status = 0;
  while (waitpid(process_, &status, 0) < 0 && errno == EINTR) continue;
  return status;
}

void Channel::send(std::string& line) {
  line += '\n';
  for (std::string_view rest = line; !rest.empty();) {
    const ssize_t written = write(requests_, rest.data(), rest.size());
    if (written < 0 && errno != EINTR) break;
    rest.remove_prefix(std::max<ssize_t>(written, 0));
  }
  line.clear();
}

// Empty once the driver has closed its end.
std::optional<std::string_view> Channel::read_line() {
  unread_.erase(0, std::exchange(line_bytes_, 0));
  for (std::size_t searched = 0; (line_bytes_ = unread_.find('\n', searched) + 1) == 0;) {
    std::array<char, 1 << 16> block;
    const ssize_t count = read(answers_, block.data(), block.size());
    if (count == 0 || (count < 0 && errno != EINTR)) return std::nullopt;
    searched = unread_.size();
    unread_.append(block.data(), std::max<ssize_t>(count, 0));
  }
  const std::string_view line(unread_.data(), line_bytes_ - 1);
  if (line.starts_with("raised ")) end_with_notice(line);
  // A child may die in the middle of an answer.
  const std::size_t at = line.find("died ");
  if (at == 0 || (at != std::string_view::npos && line.starts_with('='))) {
    const std::string_view words = line.substr(at + std::strlen("died "));
    if (const auto status = number_in(words)) _exit(static_cast<int>(*status));
    const auto signal = words.starts_with('-') ? number_in(words.substr(1)) : std::nullopt;
    if (signal) end_by(static_cast<int>(*signal));
    end_with_notice(line.substr(at));
  }
  return line;
}

std::string_view Channel::receive() {
  if (const auto line = read_line()) return *line;
  end_as(reap());
}

void Channel::next_case() {
  std::string end;
  send(end);
  if (const auto line = read_line()) {
    if (*line != "ready") garbled("`ready`", *line);
    return;
  }
  if (const int status = reap(); status != 0) end_as(status);
  try {
    if (start() == declarations_) return;
  } catch (const Unusable& error) {
    garbled("a second start", error.what());
  }
  end_with_notice("gave an impossible answer: its declarations changed when it was started again");
}

}  // namespace tenure::driver

#include "child.hpp"

#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cerrno>
#include <ctime>
#include <fstream>
#include <stdexcept>
#include <system_error>
#include <utility>

namespace tenure::bench {

Child::Child(std::vector<std::string> command) : name_(command.front()) {
  int ends[2];
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    throw std::system_error(errno, std::generic_category(), "socketpair");
  }
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& word : command) arguments.push_back(word.data());
  arguments.push_back(nullptr);

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  const int error = posix_spawnp(&pid_, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  close(ends[1]);
  if (error != 0) {
    close(ends[0]);
    throw std::system_error(error, std::generic_category(), "cannot run " + name_);
  }
  socket_ = fdopen(ends[0], "r");
}

void Child::write_line(const std::string& line) {
  const std::string text = line + '\n';
  if (send(fileno(socket_), text.data(), text.size(), MSG_NOSIGNAL) < 0) {
    throw std::runtime_error(name_ + " ended early");
  }
}

std::string Child::read_line() {
  std::string line;
  for (int next = 0; (next = std::fgetc(socket_)) != '\n'; line += static_cast<char>(next)) {
    if (next == EOF) throw std::runtime_error(name_ + " ended early");
  }
  return line;
}

double Child::cpu_seconds() const {
  clockid_t clock = 0;
  timespec time{};
  if (clock_getcpuclockid(pid_, &clock) != 0 || clock_gettime(clock, &time) != 0) {
    throw std::runtime_error("cannot read the CPU time of " + name_);
  }
  return static_cast<double>(time.tv_sec) + static_cast<double>(time.tv_nsec) / 1e9;
}

double Child::peak_resident_bytes() const {
  std::ifstream status("/proc/" + std::to_string(pid_) + "/status");
  for (std::string word; status >> word;) {
    if (double kibibytes = 0; word == "VmHWM:" && status >> kibibytes) return kibibytes * 1024;
  }
  throw std::runtime_error("cannot read the peak memory of " + name_);
}

bool Child::finish() {
  if (socket_ == nullptr) return false;
  std::fclose(std::exchange(socket_, nullptr));
  int status = 0;
  return waitpid(pid_, &status, 0) == pid_ && status == 0;
}

}  // namespace tenure::bench

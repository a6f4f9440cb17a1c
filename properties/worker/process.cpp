#include "tenure/properties/worker/process.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstring>
#include <system_error>

#include "tenure/properties/worker/activity.hpp"
#include "tenure/scenario/input_error.hpp"

namespace tenure {
namespace {

std::vector<char*> pointers_to(const std::vector<std::string>& strings, char** more = nullptr) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size());
  for (const std::string& each : strings) pointers.push_back(const_cast<char*>(each.c_str()));
  for (; more != nullptr && *more != nullptr; ++more) pointers.push_back(*more);
  pointers.push_back(nullptr);
  return pointers;
}

InputError failure_to_start(const std::string& program, int error) {
  return InputError(fmt::format("cannot start {}: {}", program, std::strerror(error)));
}

off_t size_of(const Descriptor& file) { return lseek(file.get(), 0, SEEK_END); }

std::string part_of(const Descriptor& file, off_t start, off_t end) {
  std::string text(std::max<off_t>(end - start, 0), '\0');
  text.resize(std::max<ssize_t>(pread(file.get(), text.data(), text.size(), start), 0));
  return text;
}

}  // namespace

Descriptor::Descriptor(int number) : number_(number) {
  if (number < 0) throw std::system_error(errno, std::generic_category());
}

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

Descriptor scratch_file() {
  Descriptor file(memfd_create("tenure", MFD_CLOEXEC));
  fcntl(file.get(), F_SETFL, O_APPEND);
  return file;
}

std::string tail_of(const Descriptor& file, std::size_t most_bytes) {
  const off_t end = size_of(file);
  return part_of(file, end - static_cast<off_t>(std::min<std::size_t>(end, most_bytes)), end);
}

std::string both_ends_of(const Descriptor& file, off_t start, off_t end_bytes) {
  const off_t end = size_of(file);
  start = std::clamp<off_t>(start, 0, end);
  if (end - start <= 2 * end_bytes) return part_of(file, start, end);
  return fmt::format("{}\n[{} bytes left out]\n{}", part_of(file, start, start + end_bytes),
                     end - start - 2 * end_bytes, part_of(file, end - end_bytes, end));
}

void keep_both_ends(const Descriptor& file, const std::atomic<off_t>& start, off_t end_bytes) {
  const off_t tail = size_of(file) - end_bytes;
  const off_t head = start;  // read second, since a start that comes later is then past `tail`
  for (const auto& [from, to] :
       {std::pair{off_t{0}, std::min(head, tail)}, {head + end_bytes, tail}}) {
    if (from < to)
      fallocate(file.get(), FALLOC_FL_PUNCH_HOLE | FALLOC_FL_KEEP_SIZE, from, to - from);
  }
}

std::array<Descriptor, 2> socket_pair() {
  std::array<int, 2> ends{-1, -1};
  socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

void empty(const Descriptor& file) {
  if (ftruncate(file.get(), 0) != 0) throw std::system_error(errno, std::generic_category());
}

void* map_shared(int descriptor, std::size_t size) {
  void* memory = ftruncate(descriptor, static_cast<off_t>(size)) != 0
                     ? MAP_FAILED
                     : mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (memory == MAP_FAILED) throw std::system_error(errno, std::generic_category());
  return memory;
}

void unmap_shared(void* memory, std::size_t size) { munmap(memory, size); }

// Where cores go to a program, the kernel ignores every limit but one of a single byte.
void forbid_core_dumps() {
  rlimit limit{};
  getrlimit(RLIMIT_CORE, &limit);
  limit.rlim_cur = std::min<rlim_t>(limit.rlim_max, 1);
  setrlimit(RLIMIT_CORE, &limit);
}

Process::Process(const Launch& launch) {
  std::vector<char*> arguments = pointers_to(launch.command);
  std::vector<char*> environment = pointers_to(launch.environment, environ);  // the first wins

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  if (launch.input) {
    posix_spawn_file_actions_adddup2(&actions, *launch.input, 0);
  } else {
    posix_spawn_file_actions_addopen(&actions, 0, "/dev/null", O_RDONLY, 0);
  }
  std::vector<Descriptor> sources;  // copies above every target, so that none is overwritten
  for (const int descriptor : launch.descriptors) {
    sources.emplace_back(fcntl(descriptor, F_DUPFD_CLOEXEC, launch.descriptors.size() + 1));
    posix_spawn_file_actions_adddup2(&actions, sources.back().get(),
                                     static_cast<int>(sources.size()));
  }
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigfillset(&signals);
  posix_spawnattr_setsigdefault(&attributes, &signals);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  const int error =
      posix_spawnp(&id_, arguments[0], &actions, &attributes, arguments.data(), environment.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw failure_to_start(launch.command[0], error);
}

void become(const Process::Launch& launch) {
  for (const std::string& each : launch.environment) putenv(strdup(each.c_str()));
  execvp(launch.command[0].c_str(), pointers_to(launch.command).data());
  throw failure_to_start(launch.command[0], errno);
}

Process::~Process() {
  if (status_) return;
  kill(-id_, SIGKILL);
  wait();
}

double Process::cpu_seconds() const { return processor_time_of(id_).count(); }

int Process::wait() {
  int status = 0;
  while (!status_) {
    if (wait4(id_, &status, 0, &usage_) == id_ || errno != EINTR) status_ = status;
  }
  return *status_;
}

std::optional<int> Process::poll() {
  int status = 0;
  if (!status_ && wait4(id_, &status, WNOHANG, &usage_) == id_) status_ = status;
  return status_;
}

}  // namespace tenure

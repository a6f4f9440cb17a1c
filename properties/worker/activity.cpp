#include "tenure/properties/worker/activity.hpp"

#include <fmt/format.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <sstream>

namespace tenure {
namespace {

// Empty if the process goes while it is read.
std::istringstream proc_line(const std::string& path) {
  std::string line;
  std::getline(std::ifstream(path), line);
  return std::istringstream(line);
}

// The fields after the name, which may itself hold spaces and brackets.
std::istringstream stat_fields(const std::string& folder) {
  const std::string line = proc_line(folder + "/stat").str();
  return std::istringstream(line.substr(line.rfind(')') + 1));
}

Activity::State state_of_thread(const std::string& folder) {
  using enum Activity::State;
  char letter = 'Z';
  stat_fields(folder) >> letter;
  if (letter == 'Z' || letter == 'X') return blocked;
  if (letter != 'S' && letter != 'T') return held;

  long call = 0;
  std::array<std::string, 4> arguments;
  proc_line(folder + "/syscall") >> call >> arguments[0] >> arguments[1] >> arguments[2] >>
      arguments[3];
  if (letter == 'T') {
    const bool stopped_itself = call == SYS_tgkill || call == SYS_tkill || call == SYS_kill;
    return stopped_itself ? asleep : held;
  }
#ifdef SYS_pause
  if (call == SYS_pause) return blocked;
#endif
  return call == SYS_futex && arguments[3] == "0x0" ? blocked : asleep;
}

}  // namespace

Activity activity_of(pid_t process) {
  Activity activity;
  for (std::vector<pid_t> family{process}; !family.empty();) {
    const pid_t member = family.back();
    family.pop_back();
    activity.processor_time += processor_time_of(member);
    std::error_code gone;
    for (std::filesystem::directory_iterator thread(fmt::format("/proc/{}/task", member), gone),
         end;
         thread != end; thread.increment(gone)) {
      activity.state = std::max(activity.state, state_of_thread(thread->path()));
      const std::vector<pid_t> children = children_of(member, std::stoi(thread->path().filename()));
      family.insert(family.end(), children.begin(), children.end());
    }
  }
  return activity;
}

std::chrono::duration<double> processor_time_of(pid_t process) {
  clockid_t clock{};
  timespec time{};
  if (clock_getcpuclockid(process, &clock) == 0) clock_gettime(clock, &time);
  return std::chrono::seconds(time.tv_sec) + std::chrono::nanoseconds(time.tv_nsec);
}

std::uint64_t resident_bytes_of(pid_t process) {
  std::uint64_t pages = 0;
  std::vector<pid_t> family{process};
  for (std::size_t next = 0; next < family.size(); ++next) {
    std::uint64_t mapped = 0;
    std::uint64_t resident = 0;
    proc_line(fmt::format("/proc/{}/statm", family[next])) >> mapped >> resident;
    pages += resident;
    std::ranges::copy(children_of(family[next], family[next]), std::back_inserter(family));
  }
  return pages * sysconf(_SC_PAGESIZE);
}

std::vector<pid_t> children_of(pid_t process, pid_t thread) {
  std::istringstream list = proc_line(fmt::format("/proc/{}/task/{}/children", process, thread));
  std::vector<pid_t> children;
  for (pid_t child = 0; list >> child;) children.push_back(child);
  return children;
}

bool descends_from(pid_t process, pid_t ancestor) {
  while (process > 1) {
    char state = 0;
    pid_t parent = 0;
    stat_fields(fmt::format("/proc/{}", process)) >> state >> parent;
    if (parent == ancestor) return true;
    process = parent;
  }
  return false;
}

}  // namespace tenure

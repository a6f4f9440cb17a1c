// What /proc says about a process. One that has gone reads as empty.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <vector>

namespace tenure {

// Of a process, its threads and its descendants together.
struct Activity {
  // The busiest thread decides.
  enum class State : std::uint8_t {
    blocked,  // on a lock or a signal, with no time limit
    asleep,
    held,  // by the machine: it waits for a processor or a disk, or someone has stopped it
  };
  State state = State::blocked;
  std::chrono::duration<double> processor_time{};
};

Activity activity_of(pid_t process);
std::chrono::duration<double> processor_time_of(pid_t process);
// With the processes that it has started.
std::uint64_t resident_bytes_of(pid_t process);
std::vector<pid_t> children_of(pid_t process, pid_t thread);
bool descends_from(pid_t process, pid_t ancestor);

}  // namespace tenure

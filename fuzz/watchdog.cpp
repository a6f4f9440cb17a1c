#include "tenure/fuzz/watchdog.hpp"

#include <sys/resource.h>
#include <sys/time.h>

#include <algorithm>
#include <csignal>

namespace tenure::fuzz {
namespace {

constexpr suseconds_t tick_microseconds = 10'000;
constexpr std::uint64_t ticks_asleep = 200;
constexpr unsigned most_doublings = 7;
constexpr Bytes most_resident_bytes = 3 * gib;

std::uint64_t milliseconds_of(timeval time) { return time.tv_sec * 1000 + time.tv_usec / 1000; }

}  // namespace

// It goes by the clock, since a subject that has deadlocked takes no processor time.
void Watchdog::start_timer(void (*on_tick)(int)) {
  struct sigaction action {};
  action.sa_handler = on_tick;
  action.sa_flags = SA_RESTART;
  sigaction(SIGALRM, &action, nullptr);
  const itimerval ticks{{0, tick_microseconds}, {0, tick_microseconds}};
  setitimer(ITIMER_REAL, &ticks, nullptr);
}

const char* Watchdog::look(const Position& position, unsigned patience) {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  const std::uint64_t cpu = milliseconds_of(usage.ru_utime) + milliseconds_of(usage.ru_stime);
  const Bytes peak = usage.ru_maxrss * kib;
  if (peak > most_resident_bytes) return "oom";
  if (ticks_++ == 0 || position.beats != beats_) {
    ticks_ = 1;
    beats_ = position.beats;
    cpu_milliseconds_ = cpu;
    peak_bytes_ = peak;
  }
  const unsigned doublings = std::min(patience, most_doublings);
  const std::uint64_t allowed = (20 + position.heap_bytes / (256 * kib)) << doublings;
  if (cpu - cpu_milliseconds_ <= allowed && ticks_ <= (ticks_asleep << doublings) + allowed) {
    return nullptr;
  }
  return peak - peak_bytes_ > position.heap_bytes + mib ? "oom" : "timeout";
}

}  // namespace tenure::fuzz

// Notices from a timer's signal that the input being run has stalled. It is quick to suspect one,
// since a subject may hang on most inputs, and the campaign gives a suspect far longer.
#pragma once

#include <cstdint>

#include "tenure/properties/checker/checker.hpp"

namespace tenure::fuzz {

class Watchdog {
 public:
  // A forked child must call it again.
  static void start_timer(void (*on_tick)(int));

  // Call at each tick. Returns "timeout" or "oom" for an input that should be given up, or null.
  // Each step up in `patience` doubles the time allowed.
  const char* look(const Position& position, unsigned patience);
  // Call instead at a tick when no input is running.
  void rest() { ticks_ = 0; }

 private:
  // Since the checker last moved, and as they were then.
  std::uint64_t ticks_ = 0;
  std::uint64_t beats_ = 0;
  std::uint64_t cpu_milliseconds_ = 0;
  Bytes peak_bytes_ = 0;
};

}  // namespace tenure::fuzz

// Memory that a subject's process shares with its supervisor, who can still read it after a death.
#pragma once

#include <array>
#include <atomic>
#include <csignal>
#include <cstdint>

#include "tenure/properties/checker/checker.hpp"

namespace tenure {

// The calls that were under way in one thread, innermost first.
struct Stack {
  struct Call {
    std::uint64_t module;    // an index into Board::modules
    std::uint64_t offset;    // in that file, of the instruction
    std::uint64_t function;  // and of the start of its function
  };
  std::array<Call, 96> calls{};
  std::atomic<std::size_t> depth = 0;
};

struct Board {
  enum class Stage : std::uint8_t {
    starting,  // none of our code has run, and none of the subject's
    loading,
    between_cases,
    in_case,
    seeking_leak,
    out_of_memory,  // it ended since our own code could not allocate
  };
  std::atomic<Stage> stage = Stage::starting;
  std::atomic<pid_t> process = 0;
  std::atomic<std::uint64_t> case_index = 0;
  std::atomic<off_t> output_start = 0;  // where what it has printed in this case begins
  bool may_dump_core = false;
  bool seeks_leaks = false;
  Position position;
  Tally tally;

  // The process weighs itself between two cases when it is asked to, so that a leak shows.
  struct Weight {
    std::atomic<bool> wanted = false;
    std::atomic<Bytes> first = 0;
    std::atomic<Bytes> last = 0;
    std::atomic<Bytes> largest_heap = 0;
    std::atomic<std::uint64_t> heaps = 0;  // that it has closed
  } weight;

  // Set by the supervisor when it has given up on a step. No further case starts.
  std::atomic<bool> condemned = false;

  std::array<std::array<char, 4096>, 16> modules{};  // paths; the first is empty, for the program
  Stack stack;                                       // at a death, or when it was asked for
  Stack lasting;                                     // what is left of that as its calls return
  std::atomic<std::uint64_t> returns = 0;            // how many have

  // Forgets the last process, but not what it counted.
  void reset() {
    stage = Stage::starting;
    process = 0;
    condemned = false;
    stack.depth = lasting.depth = 0;
    weight.first = weight.last = weight.largest_heap = weight.heaps = 0;
  }
};

}  // namespace tenure

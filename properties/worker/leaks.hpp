// Finds a small leak, in a process that has LeakSanitizer. Memory that a case leaves behind is only
// a suspicion, since it may be a cache. It is a leak if it grows each time the case is repeated,
// and nothing points to what a repetition allocated.
#pragma once

#include <functional>

#include "tenure/properties/worker/board.hpp"

namespace tenure {

// What the process prints before it ends on a leak.
constexpr std::string_view leak_notice = "close() leaks";

// Runs a case, for the first time or `again`.
using RunCase = std::function<Verdict(bool again)>;

class LeakFinder {
 public:
  // Call it before the subject loads: what that allocates is never a leak.
  explicit LeakFinder(Board& board);

  // On a leak it ends the process, with the stack of the allocation on the board.
  Verdict run(const RunCase& run_case);

 private:
  Verdict run_weighed(const RunCase& run_case, bool again);
  void end_if_unreachable();

  Board& board_;
  std::int64_t growth_ = 0;  // in the last run
  // A look at the whole process is slow, so each that finds nothing doubles the wait for the next.
  std::uint64_t suspicions_ = 0;
  std::uint64_t next_look_ = 1;
};

}  // namespace tenure

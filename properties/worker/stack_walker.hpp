// In a subject's process: puts its stack on the board when it dies, or when the supervisor asks.
#pragma once

#include "tenure/properties/worker/board.hpp"

namespace tenure {

// The signals by which the supervisor asks. No runtime that we know of uses them.
inline int sample_signal() { return SIGRTMAX - 7; }
// Takes a sample too, and then follows its calls as they return, in Board::lasting. A sample of an
// endless loop is anywhere in what the loop calls, but the loop's own function never returns.
inline int follow_signal() { return SIGRTMAX - 6; }

// From the tracer, with a fatal signal that is about to come in si_errno, or 0 in a new thread.
inline int fault_signal() { return SIGRTMAX - 5; }
inline constexpr std::array fatal_signals{SIGSEGV, SIGBUS,  SIGILL, SIGFPE,
                                          SIGABRT, SIGTRAP, SIGSYS};

// Call it before the subject loads, so that a handler of the subject's own replaces ours.
void walk_stacks_onto(Board& board);
// Puts a stack that someone else has walked on the board.
void put_stack(const std::vector<std::uintptr_t>& addresses);
// Ends the process as Stage::out_of_memory if a `new` of our own fails. Call it before each case.
void watch_allocations();
// For a call to exit(), and a sanitizer's report. Of all who register for those, the last is heard.
void walk_stack_at_exit();

}  // namespace tenure

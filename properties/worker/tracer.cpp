#include "tenure/properties/worker/tracer.hpp"

#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <set>

#include "tenure/properties/worker/stack_walker.hpp"

namespace tenure {
namespace {

void unblock_fault_signal(pid_t thread) {
  std::uint64_t blocked = 0;
  ptrace(PTRACE_GETSIGMASK, thread, sizeof blocked, &blocked);
  blocked &= ~(std::uint64_t{1} << (fault_signal() - 1));
  ptrace(PTRACE_SETSIGMASK, thread, sizeof blocked, &blocked);
}

// What the thread gets in place of a fatal signal. That signal then comes again, and goes through.
long signal_in_place_of(int signal, pid_t thread) {
  static std::set<pid_t> walked;
  if (std::ranges::count(fatal_signals, signal) == 0 || walked.erase(thread) != 0) return signal;
  walked.insert(thread);
  siginfo_t info{};
  ptrace(PTRACE_GETSIGINFO, thread, nullptr, &info);
  const bool instruction_runs_again = info.si_code > 0 && signal != SIGTRAP && signal != SIGSYS;
  if (!instruction_runs_again) syscall(SYS_tkill, thread, signal);
  info.si_errno = signal;
  info.si_signo = fault_signal();
  ptrace(PTRACE_SETSIGINFO, thread, nullptr, &info);
  unblock_fault_signal(thread);
  return fault_signal();
}

}  // namespace

void trace(pid_t process) { ptrace(PTRACE_SEIZE, process, nullptr, long{PTRACE_O_TRACECLONE}); }

void resume_traced(pid_t thread, int status) {
  const int event = status >> 8;
  const int signal = status & 0xff;
  if (event == PTRACE_EVENT_STOP && signal != SIGTRAP) {
    ptrace(PTRACE_LISTEN, thread, nullptr, nullptr);  // it stays stopped, as it would untraced
    return;
  }
  if (event == PTRACE_EVENT_STOP) {  // it is new, and needs a spare stack
    unblock_fault_signal(thread);
    syscall(SYS_tkill, thread, fault_signal());
  }
  ptrace(PTRACE_CONT, thread, nullptr, event == 0 ? signal_in_place_of(signal, thread) : 0);
}

}  // namespace tenure

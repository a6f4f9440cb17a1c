#include "tenure/properties/worker/keeper.hpp"

#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <string>

#include "tenure/properties/worker/activity.hpp"
#include "tenure/properties/worker/process.hpp"
#include "tenure/properties/worker/protocol.hpp"
#include "tenure/properties/worker/tracer.hpp"

namespace tenure {
namespace {

// Until the child has ended or we are told to stop. The child is left unreaped, so that its id
// still names its process group.
void wait_for_end(pid_t child, const sigset_t& signals) {
  while (sigwaitinfo(&signals, nullptr) != SIGTERM) {
    for (siginfo_t ended{}; waitid(P_ALL, 0, &ended, WEXITED | WNOHANG | WNOWAIT) == 0;
         ended = {}) {
      if (ended.si_pid == child && ended.si_code != CLD_TRAPPED) return;
      if (ended.si_pid == 0) break;
      if (ended.si_code != CLD_TRAPPED) {
        waitpid(ended.si_pid, nullptr, 0);
      } else if (waitid(P_PID, ended.si_pid, &ended, WSTOPPED | WNOHANG) == 0 &&
                 ended.si_pid != 0) {
        resume_traced(ended.si_pid, ended.si_status);
      }
    }
  }
}

// A process that has left the group becomes our child when its parent dies.
int end_family(pid_t child) {
  kill(-child, SIGKILL);
  kill(child, SIGKILL);
  int status = 0;
  // A traced process ends only once its threads have been waited for.
  for (pid_t ended = 0; ended >= 0 && (ended != child || WIFSTOPPED(status));)
    ended = wait(&status);
  for (std::vector<pid_t> left; !(left = children_of(getpid(), getpid())).empty();) {
    for (const pid_t each : left) kill(each, SIGKILL);
    for (const pid_t each : left) waitpid(each, nullptr, 0);
  }
  return status;
}

[[noreturn]] void end_as(int status) {
  if (WIFSIGNALED(status)) {
    forbid_core_dumps();
    sigset_t fatal;
    sigemptyset(&fatal);
    sigaddset(&fatal, WTERMSIG(status));
    sigprocmask(SIG_UNBLOCK, &fatal, nullptr);
    raise(WTERMSIG(status));
  }
  _exit(WEXITSTATUS(status));
}

}  // namespace

void leave_keeper_behind() {
  sigset_t signals;
  sigemptyset(&signals);
  // SIGHUP comes to a stopped process whose parent has died.
  for (const int signal : {SIGTERM, SIGCHLD, SIGHUP}) sigaddset(&signals, signal);
  sigprocmask(SIG_BLOCK, &signals, nullptr);
  prctl(PR_SET_CHILD_SUBREAPER, 1);
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  const char* parent = std::getenv(protocol::parent_variable);
  if (parent == nullptr || std::to_string(getppid()) != parent) _exit(2);

  const pid_t keeper = getpid();
  auto [ours, childs] = socket_pair();
  const pid_t child = fork();
  if (child < 0) _exit(2);
  if (child > 0) {
    if (std::getenv(trace_variable) != nullptr) trace(child);
    ours = {};
    wait_for_end(child, signals);
    end_as(end_family(child));
  }
  ours = {};
  if (char none = 0; read(childs.get(), &none, 1) != 0) _exit(2);  // until it is traced, if at all
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (getppid() != keeper) _exit(2);
  sigprocmask(SIG_UNBLOCK, &signals, nullptr);
}

}  // namespace tenure

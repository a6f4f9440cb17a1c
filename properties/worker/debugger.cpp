#include "tenure/properties/worker/debugger.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <fstream>

#include "tenure/properties/worker/process.hpp"

// For the user to name in gdb.
extern "C" {
void* tenure_heap = nullptr;
const void* tenure_step = nullptr;
}

namespace tenure {
namespace {

// The descriptor of a file that holds a DebugRequest.
constexpr const char* request_variable = "TENURE_DEBUG_REQUEST";

struct DebugRequest {
  protocol::CheckRequest job;
  bool crashes = false;

  template <class Archive>
  friend void fields(Archive& a, DebugRequest& r) {
    a(r.job, r.crashes);
  }
};

Position debugged_position;
void (*subjects_close)(void* heap) = nullptr;

// A broken rule ends the run at once, so the heap is still as that step left it.
void stop_before_closing(void* heap) {
  tenure_heap = heap;
  fmt::print(stderr,
             "\nStopped after step {0}, with the heap open: print *(YOUR_HEAP*)tenure_heap\n"
             "To stop inside that step: break FUNCTION if *(long*)tenure_step == {0}, and run\n",
             debugged_position.step.load());
  raise(SIGTRAP);
  subjects_close(heap);
}

}  // namespace

void become_gdb(const SubjectSpec& spec, protocol::CheckRequest job, bool crashes,
                const std::vector<std::string>& gdb_arguments) {
  const Descriptor request(dup(scratch_file().get()));  // a copy is inherited
  std::ofstream(fmt::format("/proc/self/fd/{}", request.get()))
      << protocol::Message::pack(DebugRequest{std::move(job), crashes});
  std::vector<std::string> environment = spec.environment();
  environment.push_back(fmt::format("{}={}", request_variable, request.get()));

  std::vector<std::string> command{"gdb", "-q", "-iex", "set breakpoint pending on"};
  // Runtimes use signals for their own work, so gdb stops only where a crash is expected.
  command.insert(command.end(), {"-iex", "handle all nostop noprint pass"});
  if (crashes) {
    command.insert(command.end(),
                   {"-iex", "handle SIGSEGV SIGBUS SIGILL SIGFPE SIGABRT SIGSYS stop", "-ex",
                    "catch syscall exit_group"});
  }
  command.insert(command.end(), {"-ex", "run"});
  command.insert(command.end(), gdb_arguments.begin(), gdb_arguments.end());
  command.push_back(spec.program);
  become({command, environment});
}

bool is_debugged() { return std::getenv(request_variable) != nullptr; }

void run_debugged(Describe linked_in) {
  const Descriptor file(std::stoi(std::getenv(request_variable)));
  const auto [job, crashes] = protocol::Message::unpack<DebugRequest>(tail_of(file, SIZE_MAX));
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  tenure_step = &debugged_position.step;
  tenure_subject subject = whole(*load_subject(linked_in));
  if (!crashes) subjects_close = std::exchange(subject.close, stop_before_closing);
  const Verdict verdict = check(subject, profile_of(&subject), job.scenario,
                                {.lenient = job.lenient, .position = &debugged_position});
  fmt::print(stderr, "The scenario ended without a crash.\n");
  _exit(verdict.violation ? 1 : 0);
}

}  // namespace tenure

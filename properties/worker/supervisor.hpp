// Starts a subject's process, watches it, and says how it ended. Workers and fuzzers both run here.
//
//   The process                                 The outcome
//   dies before any of our code has run         it is started again; in the end, an InputError
//   dies or stalls while the subject loads      an InputError
//   dies later, by any signal or any exit       a crash
//   gets SIGKILL, as from a memory limit        Killed, and its work is tried again
//   stays in one step too long                  a hang, or a memory blow-up if it grows meanwhile
//   grows past its limit                        a memory blow-up, of the step or of close()
#pragma once

#include <functional>
#include <variant>

#include "tenure/properties/worker/process.hpp"
#include "tenure/properties/worker/protocol.hpp"
#include "tenure/properties/worker/subjects.hpp"
#include "tenure/properties/worker/watchdog.hpp"

namespace tenure {

// Turns address randomization off for the processes that this thread starts, so that a bug that
// depends on addresses fails every time. False if the system refuses, as Docker does by default.
bool addresses_are_fixed();

// No fault of the subject's, unless it sent the signal itself, and nobody can tell who did.
struct Killed {
  std::string account;
  // Says on standard error that the work is tried again, or throws InputError if that is no use.
  void note(int times_in_a_row) const;
};

// Use and destroy it in the thread that made it: the process dies with that thread.
class Supervisor {
 public:
  // Called while the supervisor waits, with whether a step has just ended. It may throw.
  using OnTick = std::function<void(bool moved)>;

  explicit Supervisor(SubjectSpec spec) : spec_(std::move(spec)) {}
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  ~Supervisor() { stop(); }

  [[nodiscard]] const SubjectSpec& spec() const { return spec_; }
  [[nodiscard]] Board& board() const { return *board_; }
  [[nodiscard]] bool is_running() const { return keeper_.has_value(); }
  [[nodiscard]] double cpu_seconds() const;
  // What it has printed since its last case began, or else since the last send().
  [[nodiscard]] std::string output() const;
  // The end of what it has printed, in a case or not.
  [[nodiscard]] std::string last_output() const { return tail_of(output_, 64 * kib); }
  // The most that any step has taken and still ended.
  [[nodiscard]] const StepTime& longest_step() const { return longest_step_; }

  // Returns what the subject declares, once it has loaded. `extras` go to the program on top of
  // what it needs, and its descriptors follow the board's. Throws InputError.
  Profile start(const Process::Launch& extras, const OnTick& on_tick);
  // Ends the process and all that it has forked.
  void stop();

  // If the process has died, the next await() says so.
  void send(protocol::Message& message) const;
  // The next message, or else the end of the process, which has then been stopped. Throws Killed,
  // and InputError if it is our own code that has run out of memory.
  std::variant<protocol::Message, Violation> await(const Patience& patience, const OnTick& on_tick);

 private:
  void launch(const Process::Launch& extras);
  [[nodiscard]] pid_t subject_process() const;
  Violation death();
  Violation ended_with(Violation violation);
  std::optional<Violation> give_up(Watchdog::Sight sight, const Watchdog& watchdog,
                                   const Patience& patience, const OnTick& on_tick);
  void take_stack(int signal, const Patience& patience, const OnTick& on_tick);

  SubjectSpec spec_;
  Shared<Board> board_;
  Descriptor output_ = scratch_file();
  Descriptor socket_;
  std::optional<Process> keeper_;
  StepTime longest_step_;
  std::chrono::steady_clock::time_point next_look_;
};

}  // namespace tenure

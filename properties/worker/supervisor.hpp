// Starts a subject's process, watches it, and says how it ended. Workers and fuzzers both run here.
//
//   The process                                 The outcome
//   dies before any of our code has run         it is started again; in the end, an InputError
//   dies or stalls while the subject loads      an InputError
//   dies later, by any signal or any exit       a crash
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
  // The end of what it has printed since the last send().
  [[nodiscard]] std::string output() const { return tail_of(output_, 64 * kib); }
  // The most that any step has taken and still ended.
  [[nodiscard]] const StepTime& longest_step() const { return longest_step_; }

  // Returns what the subject declares, once it has loaded. `extras` go to the program on top of
  // what it needs, and its descriptors follow the board's. Throws InputError.
  Profile start(const Process::Launch& extras, const OnTick& on_tick);
  // Ends the process and all that it has forked.
  void stop();

  // If the process has died, the next await() says so.
  void send(protocol::Message& message) const;
  // The next message, or else the end of the process, and then call stop() or stop_copy().
  std::variant<protocol::Message, Violation> await(const Patience& patience, const OnTick& on_tick);

  // For a process that has a forked copy of itself run the subject: see
  // SubjectProcess::fork_copy(). Kills a copy that await() has given up on. False if there is none.
  bool stop_copy();
  [[nodiscard]] Violation death_of_copy(int status) const { return death(status); }

 private:
  void launch(const Process::Launch& extras);
  [[nodiscard]] pid_t subject_process() const;
  [[nodiscard]] Violation death(int status) const;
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

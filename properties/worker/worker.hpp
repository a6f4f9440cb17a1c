// The harness's side of a worker. Whatever the subject does there, crash, hang or eat memory, comes
// back as a violation, and the next request starts a new process.
#pragma once

#include <atomic>
#include <chrono>
#include <functional>
#include <optional>

#include "tenure/properties/worker/supervisor.hpp"

namespace tenure {

// Makes SIGINT and SIGTERM set this flag. A second one ends the process.
void catch_interrupts();
extern std::atomic<bool> interrupted;

// Use and destroy it in the thread that made it: the process dies with that thread.
// Requests throw InputError and Interrupted.
class Worker {
 public:
  explicit Worker(SubjectSpec spec) : supervisor_(std::move(spec)) {}

  [[nodiscard]] const SubjectSpec& spec() const { return supervisor_.spec(); }

  // Past it, a request ends with the step that is running. A step that never ends is still a hang.
  std::optional<std::chrono::steady_clock::time_point> deadline;
  // Called many times a second while requests are under way.
  std::function<void()> heartbeat;

  // What it declares.
  const Profile& profile();
  // The same, with what opening two heaps shows.
  Profile probed_profile();

  struct Options {
    bool lenient = false;
    std::string log_path;
    bool impatient = false;  // a short stall is a hang: for shrinking one
    Work fuel = unlimited;
    bool hasty = false;
    std::optional<std::uint32_t> claims = std::nullopt;
    std::uint64_t runs = 1;  // in the one process, until one fails
  };
  Verdict check(const Scenario& scenario, const Options& options);

  struct Stop {
    std::uint64_t index;
    Violation violation;
  };
  // Checks cases until one fails. The worker makes them itself, from the packed `source` that its
  // serve() reads. A close() that frees nothing is an InputError.
  std::optional<Stop> search(const std::string& source, std::uint64_t first, std::uint64_t count,
                             bool impatient = false);
  // After a search was cut short: the case that is unfinished. Those before it passed.
  [[nodiscard]] std::uint64_t unfinished_case() const { return supervisor_.board().case_index; }

  // What was counted since the last call.
  Tally take_tally();
  // Of the process that is running now.
  [[nodiscard]] double cpu_seconds() const { return supervisor_.cpu_seconds(); }
  // So that the next request runs in a fresh process.
  void restart();

 private:
  void start(const Process::Launch& extras = {});
  void seek_stack(Violation& crash, protocol::CheckRequest job);
  protocol::Reply ask(protocol::Message& request, bool impatient);
  [[nodiscard]] Patience patience(bool impatient) const;
  void tick(bool may_end) const;

  Supervisor supervisor_;
  std::optional<Profile> profile_;
  StepTime longest_step_;  // as of the last request with full patience
};

}  // namespace tenure

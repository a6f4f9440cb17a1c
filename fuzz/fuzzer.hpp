// The campaign's side of one fuzzer: it keeps a process going, and reports each failure in it.
#pragma once

#include <functional>

#include "tenure/fuzz/inbox.hpp"
#include "tenure/fuzz/orders.hpp"
#include "tenure/fuzz/triage.hpp"
#include "tenure/properties/worker/supervisor.hpp"

namespace tenure::fuzz {

// The counts may be read from any thread. Every function throws InputError.
class Fuzzer {
 public:
  struct Setup {
    SubjectSpec subject;
    const Triage& triage;  // for the plan, and what to keep out of the inputs
    Inbox& inbox;
    // Asked many times a second, with whether no step is under way that may yet prove to be a hang.
    std::function<bool(bool between_steps)> should_stop;
    // The seconds of processor time that it may have used by now. It starts when there are any.
    std::function<double()> allowance;
  };
  explicit Fuzzer(Setup setup) : setup_(std::move(setup)) {}

  // New inputs go into the first folder.
  void fuzz(const std::vector<std::string>& corpora, std::uint64_t seed);

  // Hears of each input that passes, in order.
  using OnMeasured =
      std::function<void(const std::string& input, const std::vector<std::uint32_t>& features)>;
  void measure(std::vector<std::string> inputs, const OnMeasured& on_measured);

  [[nodiscard]] const Scoreboard& scoreboard() const { return *scoreboard_; }
  std::atomic<std::uint64_t> failing_runs = 0;
  std::atomic<std::uint64_t> edges = 0;
  std::atomic<std::uint64_t> features = 0;

 private:
  struct Stopped {};

  bool supervise(std::vector<std::string> arguments, const OnMeasured& on_measured);
  bool listen(Supervisor& supervisor, const OnMeasured& on_measured);
  void tick(const Supervisor& supervisor, bool between_steps);
  void read_figures(const Supervisor& supervisor);
  [[nodiscard]] std::string last_input() const;
  void post_end(Violation violation);
  void post(const Sighting& sighting);

  Setup setup_;
  Shared<Scoreboard> scoreboard_;
  Orders orders_;
  Patience patience_;
  unsigned revision_ = 0;  // of the exclusions that the process has
  bool is_patient_ = true;
  int kills_in_a_row_ = 0;
  std::chrono::steady_clock::time_point next_reading_;
};

}  // namespace tenure::fuzz

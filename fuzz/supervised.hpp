// A fuzzer that runs under `tenure fuzz`. No finding stops it for long: a violation is only noted,
// and after a crash or a hang it goes on from a copy of itself that has the corpus already loaded.
#pragma once

#include <chrono>

#include "tenure/fuzz/orders.hpp"
#include "tenure/fuzz/target.hpp"
#include "tenure/properties/worker/subject_process.hpp"

namespace tenure::fuzz {

class Supervised {
 public:
  static bool is_wanted();
  // If its orders are to measure inputs, it does that and never returns.
  Supervised(Describe linked_in, Features features);

  [[nodiscard]] const Target& target() const { return target_; }
  void run(std::string_view input);

  // Call before each mutation. Returns a number that differs between the copies of a fuzzer.
  std::uint64_t start_mutating();

 private:
  using Clock = std::chrono::steady_clock;

  [[noreturn]] void measure();
  void wait_for_turn();
  bool passes(std::string_view input);
  bool is_safe_to_load(std::string_view input);
  void go_on_in_copies(Clock::time_point until);
  bool is_new_copy();
  [[noreturn]] void end_with(Note note);

  SubjectProcess process_;
  Scoreboard& scoreboard_;
  Orders orders_;
  Target target_;
  Features features_;
  Clock::time_point start_ = Clock::now();
  std::uint64_t life_ = 0;  // 0 while the corpus loads
  double seconds_booked_ = 0;
  bool has_run_ = false;
  bool is_scout_ = false;            // a copy that only shows which stored inputs can be survived
  std::uint64_t stored_inputs_ = 0;  // that libFuzzer has offered so far
  std::optional<std::uint64_t> next_killer_;  // among them, as the last scout found
};

}  // namespace tenure::fuzz

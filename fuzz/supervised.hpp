// A fuzzer that runs under `tenure fuzz`. A violation is only noted, and it goes on. After a crash
// or a hang the campaign starts another.
#pragma once

#include "tenure/fuzz/orders.hpp"
#include "tenure/fuzz/target.hpp"
#include "tenure/properties/worker/subject_process.hpp"

namespace tenure::fuzz {

class Supervised {
 public:
  static bool is_wanted();
  // If its orders are to measure inputs, it does that and never returns.
  Supervised(Describe linked_in, Features features);

  [[nodiscard]] Target& target() { return target_; }
  void run(std::string_view input);

  // Call before each mutation: the first shows that the corpus is loaded.
  void start_mutating();

 private:
  [[noreturn]] void measure();
  void wait_for_turn();
  bool passes(std::string_view input);
  [[noreturn]] void end_with(Note note);

  SubjectProcess process_;
  Scoreboard& scoreboard_;
  Orders orders_;
  Target target_;
  Features features_;
  double seconds_booked_ = 0;
  std::uint64_t offered_ = 0;  // inputs, by libFuzzer
  bool is_loading_ = true;
};

}  // namespace tenure::fuzz

// A collection starts once the heap has outgrown what the last one left, by the factor that the
// subject states.
#pragma once

#include <algorithm>

#include "tenure/properties/checker/oracle.hpp"

namespace tenure {

class Pacing final : public Oracle {
 public:
  explicit Pacing(Scene& scene) : Oracle(scene, Check::pacing) {}

  void started() override { start_from(size_ = scene_.usage.paced_size); }

  void ended(const Ending& ending) override {
    const tenure_usage& usage = scene_.usage;
    const std::uint64_t before = std::exchange(size_, usage.paced_size);
    const Op op = ending.statement.op;
    const bool was_in_cycle = std::exchange(is_in_cycle_, usage.phase != 0);
    // A call may free memory of its own after it has collected.
    if (ending.step.seen.collected || was_in_cycle || is_in_cycle_)
      return start_from(overwrites(op) ? std::max(before, size_) : size_);

    // A collector may heed a knob only from its next collection on.
    percent_ =
        percent_ != 0 && usage.pace_percent != 0 ? std::max(percent_, usage.pace_percent) : 0;
    extra_ = std::max(extra_, usage.pace_extra);
    is_off_ |= op == Op::pace_off;
    if (op != Op::allocate || ending.step.seen.out_of_memory) return;
    if (percent_ == 0 || is_off_) return plan_.excuse(Check::pacing);
    const std::uint64_t limit = (left_ * percent_ + 99) / 100;
    if (before <= limit || before - limit <= extra_) return;
    breach(Rule::keeps_pace, "the size of the heap at an allocation that started no collection",
           fmt::format("at most {}: {}% of the {} that the last collection left, and {} more",
                       limit + extra_, percent_, left_, extra_),
           fmt::to_string(before));
  }

 private:
  void start_from(std::uint64_t size) {
    left_ = size;
    percent_ = scene_.usage.pace_percent;
    extra_ = scene_.usage.pace_extra;
  }

  std::uint64_t size_ = 0;  // at the end of the last step
  bool is_in_cycle_ = scene_.usage.phase != 0;
  bool is_off_ = false;
  std::uint64_t left_ = 0;  // by the last collection
  // The slowest pace since then.
  std::uint32_t percent_ = 0;
  std::uint64_t extra_ = 0;
};

}  // namespace tenure

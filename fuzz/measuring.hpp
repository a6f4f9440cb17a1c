// Measures the subject of a fuzzer that runs on its own. Each trial is an input first, since only
// an input is saved if the subject dies.
#pragma once

#include "tenure/properties/search/measure.hpp"

namespace tenure::fuzz {

class Measuring {
 public:
  // Makes the trial that it gave last, and gives the next. After the last, it fills in the measures
  // of the plan and gives none.
  std::optional<Scenario> next_trial(Plan& plan, const RunTrial& run) {
    std::size_t made = 0;
    bool has_survived = std::exchange(has_begun_, true);
    // measure() starts again each time, and is told what it has been told before.
    const auto recall = [&](const Scenario& trial, Work fuel) {
      if (made == results_.size()) {
        if (!std::exchange(has_survived, false)) throw Untried{trial};
        results_.push_back(run(trial, fuel));
      }
      return results_[made++];
    };
    try {
      plan.measures = measure(recall, plan).measures;
      return std::nullopt;
    } catch (Untried& untried) {
      return std::move(untried.trial);
    }
  }

 private:
  struct Untried {
    Scenario trial;
  };

  std::vector<TrialResult> results_;
  bool has_begun_ = false;
};

}  // namespace tenure::fuzz

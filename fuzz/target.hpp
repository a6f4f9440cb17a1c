// What a fuzzer does with an input.
#pragma once

#include <optional>
#include <string_view>

#include "tenure/fuzz/features.hpp"
#include "tenure/fuzz/measuring.hpp"
#include "tenure/fuzz/pace.hpp"
#include "tenure/properties/checker/checker.hpp"
#include "tenure/properties/generator/scenarios.hpp"
#include "tenure/properties/worker/subjects.hpp"

namespace tenure::fuzz {

// Holds every input to this policy, if it is set.
constexpr const char* policy_variable = "TENURE_POLICY";

// Throws InputError if the subject cannot be fuzzed.
void require_fuzzable(const Profile& profile);

class Target {
 public:
  // On its own. The subject is the one that the environment names, or else the one linked in.
  explicit Target(Describe linked_in);
  // In a campaign, whose plan has the measures.
  Target(const tenure_subject& subject, Plan plan, Position& position)
      : subject_(subject), plan_(std::move(plan)), position_(&position) {}

  // Adds to the tally.
  std::optional<Violation> run(std::string_view input, Features features, Tally& tally);
  // Tells the pace what that took. The input is libFuzzer's own, even if another ran in its place.
  void book(std::string_view input) { pace_.book(input, std::exchange(work_, 0)); }
  // The next input, made from one or two others.
  std::string make_input(std::string_view input, std::string_view other, Dice& dice,
                         std::size_t most_bytes);

  // Prints the scenario and the violation, and ends the process as a crash.
  [[noreturn]] void abort_with(std::string_view input, const Violation& violation) const;

 private:
  TrialResult run_trial(const Scenario& scenario, Work fuel);

  const tenure_subject& subject_;
  Plan plan_;
  Position* position_ = nullptr;
  Pace pace_;
  Work work_ = 0;  // of the last run
  std::optional<Measuring> measuring_;
};

}  // namespace tenure::fuzz

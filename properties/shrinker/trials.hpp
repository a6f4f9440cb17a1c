// Tries the shrinker's candidates, none of them twice, and counts what that costs.
#pragma once

#include <unordered_map>

#include "tenure/properties/shrinker/shrinker.hpp"
#include "tenure/scenario/limits.hpp"

namespace tenure {

struct Effort {
  std::uint64_t attempts = 0;
  std::uint64_t work = 0;

  Effort operator-(const Effort& earlier) const {
    return {attempts - earlier.attempts, work - earlier.work};
  }
};

class Trials {
 public:
  Trials(const ShrinkTest& test, const Profile& profile, const ShrinkOptions& options,
         const Finding& found)
      : test_(test),
        profile_(profile),
        options_(options),
        signature_(found.violation.signature()),
        most_steps_(std::min(2 * count_steps(found.scenario.statements) + 100'000, max_steps)) {}

  [[nodiscard]] const Effort& effort() const { return effort_; }

  // The scenario without the statements that cannot run, if it then fails the same way.
  std::optional<Finding> fails(Scenario scenario);

  // Gives none for a number that is to be skipped.
  using Candidates = std::function<std::optional<Scenario>(std::size_t)>;
  // The first of the candidates from `next` to `end` that fails, whose number is left in `next`.
  // Later ones may have run beside it, but neither the answer nor the effort shows that.
  std::optional<Finding> first_to_fail(const Candidates& candidates, std::size_t& next,
                                       std::size_t end, const std::function<bool()>& goes_on);

 private:
  std::optional<Finding> judge(Scenario scenario, std::size_t key, Verdict verdict);

  const ShrinkTest& test_;
  const Profile& profile_;
  const ShrinkOptions& options_;
  std::string signature_;
  std::uint64_t most_steps_;                                         // an edit may nest two loops
  std::unordered_map<std::size_t, std::optional<Violation>> tried_;  // by hash; none if it passed
  Work fuel_ = 1'000'000 + 64 * most_steps_;  // an edit may put a collection into a long loop
  Effort effort_;
};

}  // namespace tenure

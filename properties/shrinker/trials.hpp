// Tries the shrinker's candidates, none of them twice.
#pragma once

#include <unordered_set>

#include "tenure/properties/shrinker/shrinker.hpp"

namespace tenure {

// A candidate that failed the same way, without the statements that could not run.
struct Failure {
  Finding finding;
  Work work = 0;           // or 0 if the subject died
  std::size_t number = 0;  // how many candidates came before it
};

class Trials {
 public:
  Trials(const ShrinkTest& test, const Profile& profile, const ShrinkOptions& options,
         const Violation& wanted)
      : test_(test), profile_(profile), options_(options), signature_(wanted.signature()) {}

  [[nodiscard]] std::uint64_t attempts() const { return tried_.size(); }

  std::optional<Failure> fails(Scenario scenario, Work fuel);

  // Gives one after another, and then none.
  using Candidates = std::function<std::optional<Scenario>()>;
  // Later candidates may have run beside the one that fails, but nothing shows that.
  std::optional<Failure> first_to_fail(const Candidates& next, Work fuel);

 private:
  std::optional<Failure> judge(Scenario scenario, Verdict verdict, Work fuel);

  const ShrinkTest& test_;
  const Profile& profile_;
  const ShrinkOptions& options_;
  std::string signature_;
  std::unordered_set<std::size_t> tried_;  // by hash
};

}  // namespace tenure

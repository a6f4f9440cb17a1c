// Explores the scenarios around a failing one, to learn what its bug needs and what else it causes.
#pragma once

#include <chrono>
#include <functional>

#include "tenure/properties/generator/dice.hpp"
#include "tenure/properties/search/findings.hpp"
#include "tenure/properties/worker/worker.hpp"

namespace tenure {

// A seeded random walk among the scenarios that fail with one signature, and are about as short.
class Neighbourhood {
 public:
  explicit Neighbourhood(const Finding& home)
      : signature_(home.violation.signature()), here_(home.scenario), landmarks_{home.scenario} {}

  // Whether it has had fewer attempts than this, and is within its limits of work and time.
  [[nodiscard]] bool is_within(std::uint64_t attempts) const;
  [[nodiscard]] std::uint64_t attempts() const { return attempts_; }

  // Tries a neighbour, and returns it if it fails.
  std::optional<Finding> step(Worker& worker);
  // The same for a neighbour of the last one that passed.
  std::optional<Finding> control(Worker& worker);
  void move_to(const Finding& neighbour) { here_ = neighbour.scenario; }
  // The walk will come back to where it is now.
  void mark() { landmarks_.push_back(here_); }

  // Whether failures of a sort are much commoner beside these scenarios than beside those next to
  // them that pass. They then have the same cause, and are not just frequent.
  bool leads_to(Worker& worker, const std::function<bool(const Finding&)>& is_sought);

 private:
  std::optional<Scenario> vary(const Scenario& from, const Profile& profile);
  std::optional<Finding> run(Worker& worker, const Scenario& scenario);

  std::string signature_;
  Scenario here_;
  std::optional<Scenario> passing_;  // the last neighbour that did
  std::vector<Scenario> landmarks_;  // home is the first
  Dice dice_{1};
  std::uint64_t attempts_ = 0;
  std::uint64_t work_ = 0;
  std::chrono::steady_clock::duration time_{};
};

}  // namespace tenure

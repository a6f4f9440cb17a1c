#include "tenure/properties/search/neighbourhood.hpp"

#include "tenure/properties/generator/scenarios.hpp"
#include "tenure/properties/search/crew.hpp"
#include "tenure/properties/shrinker/shrinker.hpp"

namespace tenure {

bool Neighbourhood::is_within(std::uint64_t attempts) const {
  // The time is for a subject that is far slower than its work suggests.
  return attempts_ < attempts && work_ < 3'000'000 && time_ < std::chrono::seconds(15);
}

std::optional<Scenario> Neighbourhood::vary(const Scenario& from, const Profile& profile) {
  ++attempts_;
  Scenario scenario = from;
  if (dice_.one_in(12)) {
    scenario.settings = generate_settings({profile, std::nullopt, HeapSizes::tiny}, dice_);
  } else {
    wander(scenario, draft_of(from, profile, false), dice_);
  }
  tidy(scenario);
  const Scenario& home = landmarks_.front();
  if (!is_valid(scenario.settings) || count_statements(scenario) > count_statements(home) + 3 ||
      count_steps(scenario.statements) > 4 * count_steps(home.statements) + 100)
    return std::nullopt;
  return scenario;
}

std::optional<Finding> Neighbourhood::run(Worker& worker, const Scenario& scenario) {
  const auto start = std::chrono::steady_clock::now();
  Verdict verdict = attempt(worker, scenario);
  time_ += std::chrono::steady_clock::now() - start;
  work_ += work_of(scenario, verdict, worker.profile());
  if (!verdict.violation) return std::nullopt;
  return Finding{scenario, std::move(*verdict.violation)};
}

std::optional<Finding> Neighbourhood::step(Worker& worker) {
  if (dice_.one_in(100)) here_ = landmarks_[dice_.below(landmarks_.size())];
  std::optional<Scenario> next = vary(here_, worker.profile());
  if (!next) return std::nullopt;
  std::optional<Finding> failure = run(worker, *next);
  if (!failure) passing_ = std::move(next);
  return failure;
}

std::optional<Finding> Neighbourhood::control(Worker& worker) {
  const std::optional<Scenario> next = passing_ ? vary(*passing_, worker.profile()) : passing_;
  return next ? run(worker, *next) : std::nullopt;
}

bool Neighbourhood::leads_to(Worker& worker, const std::function<bool(const Finding&)>& is_sought) {
  constexpr std::uint64_t most_attempts = 5000;
  constexpr std::uint64_t much = 3;
  constexpr std::uint64_t beyond_doubt = 12;
  std::uint64_t beside_failing = 0;
  std::uint64_t beside_passing = 0;
  while (is_within(most_attempts) && beside_failing < much * beside_passing + beyond_doubt &&
         beside_passing < beside_failing + beyond_doubt) {
    if (const auto failure = step(worker)) {
      if (failure->violation.signature() == signature_) move_to(*failure);
      beside_failing += is_sought(*failure) ? 1 : 0;
    }
    if (const auto failure = control(worker)) beside_passing += is_sought(*failure) ? 1 : 0;
  }
  return beside_failing > much * beside_passing;
}

}  // namespace tenure

#include "tenure/properties/checker/tally.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace tenure {

void Tally::add_exactness(const Exactness& more) {
  exactness.hidden += more.hidden;
  exactness.loose += more.loose;
  exactness.loose_and_hidden += more.loose_and_hidden;
}

Tally& Tally::operator+=(const Tally& other) {
  const auto add = [](auto& counts, const auto& more) {
    std::ranges::transform(counts, more, counts.begin(), std::plus());
  };
  for (std::size_t i = 0; i < question_count; ++i) add(questions[i], other.questions[i]);
  add(outcomes, other.outcomes);
  add(omissions, other.omissions);
  add(runtime.calls_done, other.runtime.calls_done);
  add(runtime.calls_failed, other.runtime.calls_failed);
  add(runtime.phases, other.runtime.phases);
  cases += other.cases;
  steps += other.steps;
  minor_collections += other.minor_collections;
  full_collections += other.full_collections;
  unasked_collections += other.unasked_collections;
  allocations += other.allocations;
  refusals += other.refusals;
  skipped += other.skipped;
  unfinished += other.unfinished;
  asked_fulls += other.asked_fulls;
  fulls_done += other.fulls_done;
  asked_minors += other.asked_minors;
  minors_done += other.minors_done;
  minors_made_full += other.minors_made_full;
  add_exactness(other.exactness);
  for (const auto each : {&Runtime::weak_writes, &Runtime::cleared, &Runtime::finalizers,
                          &Runtime::finalized, &Runtime::refuses, &Runtime::refused_steps}) {
    runtime.*each += other.runtime.*each;
  }
  return *this;
}

std::vector<std::string> missed(const Tally& tally, const std::vector<Policy>& policies) {
  constexpr std::array sides{"no", "barely no", "barely yes", "yes"};
  std::vector<std::string> names;
  for (std::size_t i = 0; i < question_count; ++i) {
    const auto question = static_cast<Question>(i);
    for (std::size_t side = 0; side < sides.size(); ++side) {
      if (tally.questions[i][side] != 0 || !in_play(question, tally, policies)) continue;
      names.push_back(fmt::format("{}: {}", name_of(question), sides.at(side)));
    }
  }
  for (std::size_t i = 0; i < outcome_count; ++i) {
    const auto outcome = static_cast<Outcome>(i);
    if (tally.outcomes[i] == 0 && in_play(outcome, tally, policies))
      names.emplace_back(name_of(outcome));
  }
  return names;
}

}  // namespace tenure

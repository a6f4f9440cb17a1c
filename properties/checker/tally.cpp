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

bool applies(Question question, const Policy& policy) {
  switch (question) {
    case Question::fits_from:
    case Question::old_nearly_full:
      return policy.rules.flow == Flow::escalating;
    case Question::age_passes_target:
      return policy.rules.dynamic_age != DynamicAge::off;
    case Question::dead_run_stays:
      return policy.rules.dead_wood == DeadWood::on;
    case Question::fits_eden:
    case Question::larger_than_eden:
    case Question::fits_old:
    case Question::pretenured:
    case Question::below_threshold:
    case Question::fits_to_space:
    case Question::promotion_fits:
    case Question::old_holds_young:
    case Question::old_holds_average:
    case Question::slide_fits:
      break;
  }
  return true;
}

bool applies(Outcome outcome, const Policy& policy) {
  switch (outcome) {
    case Outcome::placed_in_from:
    case Outcome::full_while_tight:
    case Outcome::full_for_missed_eden:
    case Outcome::full_for_nearly_full_old:
      return policy.rules.flow == Flow::escalating;
    case Outcome::became_tight:
      return policy.rules.flow != Flow::simple;
    case Outcome::risk_forbidden:
      return policy.rules.guarantee == Guarantee::mean;
    case Outcome::age_saturated:
      return policy.dialect.highest_threshold > max_age;
    case Outcome::promoted_by_dynamic_age:
    case Outcome::threshold_lowered:
      return policy.rules.dynamic_age != DynamicAge::off;
    case Outcome::dead_wood_left:
      return policy.rules.dead_wood == DeadWood::on;
    case Outcome::age_reset:
    case Outcome::age_preserved:
      return policy.rules.full_ages == FullAges::reset;
    case Outcome::placed_in_eden:
    case Outcome::placed_in_old:
    case Outcome::out_of_memory:
    case Outcome::guarantee_holds:
    case Outcome::guarantee_risked:
    case Outcome::guarantee_refused:
    case Outcome::to_space_not_empty:
    case Outcome::minor_started:
    case Outcome::held_by_old:
    case Outcome::copied:
    case Outcome::reached_age_15:
    case Outcome::promoted_by_age:
    case Outcome::promoted_by_overflow:
    case Outcome::stranded:
    case Outcome::order_matters:
    case Outcome::threshold_at_max:
    case Outcome::minor_succeeded:
    case Outcome::promotion_failed:
    case Outcome::full_on_request:
    case Outcome::full_for_old_request:
    case Outcome::full_by_guarantee:
    case Outcome::full_after_failed_promotion:
    case Outcome::full_as_last_resort:
    case Outcome::moved_to_old:
    case Outcome::left_young:
      break;
  }
  return true;
}

std::vector<std::string> missed(const Tally& tally, const std::vector<Policy>& policies) {
  const auto in_play = [&](auto row) {
    return std::ranges::any_of(policies, [row](const Policy& each) { return applies(row, each); });
  };
  constexpr std::array sides{"no", "barely no", "barely yes", "yes"};
  std::vector<std::string> names;
  for (std::size_t i = 0; i < question_count; ++i) {
    const auto question = static_cast<Question>(i);
    for (std::size_t side = 0; side < sides.size(); ++side) {
      if (tally.questions[i][side] != 0 || !in_play(question)) continue;
      names.push_back(fmt::format("{}: {}", name_of(question), sides.at(side)));
    }
  }
  for (std::size_t i = 0; i < outcome_count; ++i) {
    const auto outcome = static_cast<Outcome>(i);
    if (tally.outcomes[i] == 0 && in_play(outcome)) names.emplace_back(name_of(outcome));
  }
  return names;
}

}  // namespace tenure

#include "tenure/fuzz/features.hpp"

#include "tenure/properties/checker/tally.hpp"

namespace tenure::fuzz {

namespace {

constexpr std::size_t flows = 3;
constexpr std::size_t sides = 4;
constexpr std::size_t traits = 128;
constexpr std::size_t first_pair = question_count * sides * flows;
constexpr std::size_t first_fate = first_pair + outcome_count * outcome_count;
static_assert(first_fate + outcome_count * traits <= model_feature_count);

bool is_per_object(Outcome outcome) {
  const Rule rule = rule_of(outcome);
  return rule == Rule::age_threshold || rule == Rule::age_fits_4_bits ||
         outcome == Outcome::stranded || outcome == Outcome::promoted_by_dynamic_age ||
         outcome == Outcome::held_by_old || outcome == Outcome::moved_to_old ||
         outcome == Outcome::left_young || outcome == Outcome::age_preserved ||
         outcome == Outcome::age_reset;
}

std::size_t traits_of(const Object& object, std::uint64_t age, bool promotion_failed) {
  const std::array bits{
      object.hashed, object.locks > 0, !object.refs.empty(), object.size > card_bytes,
      age > 0,       age >= max_age,   promotion_failed};
  std::size_t code = 0;
  for (const bool bit : bits) code = 2 * code + (bit ? 1 : 0);
  return code;
}

}  // namespace

void note_features(const Trace& trace, const Graph& graph, Flow flow, Features features) {
  const bool promotion_failed = trace.entries.size() > 8 && trace.has(Outcome::promotion_failed);
  std::size_t last_landmark = 0;
  std::uint64_t age = 0;  // of the survivor that is being visited
  for (const Trace::Entry& entry : trace.entries) {
    if (const auto* decision = std::get_if<Decision>(&entry)) {
      const auto question = static_cast<std::size_t>(decision->question);
      features[(question * sides + Tally::side_of(*decision)) * flows +
               static_cast<std::size_t>(flow)] = 1;
      if (decision->question == Question::below_threshold) age = decision->left;
      continue;
    }
    const Event& event = std::get<Event>(entry);
    const auto outcome = static_cast<std::size_t>(event.outcome);
    if (is_per_object(event.outcome)) {
      if (event.outcome == Outcome::age_preserved || event.outcome == Outcome::age_reset)
        age = event.amount;
      features[first_fate + outcome * traits +
               traits_of(graph[event.object], age, promotion_failed)] = 1;
    } else {
      features[first_pair + last_landmark * outcome_count + outcome] = 1;
      last_landmark = outcome;
      age = 0;
    }
  }
}

}  // namespace tenure::fuzz

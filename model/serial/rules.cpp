#include "tenure/model/serial/rules.hpp"

#include <algorithm>

namespace tenure::serial {

using enum Relation;

Request request_for(const Config& config, ObjectId id, Bytes size, Trace& trace) {
  const bool pretenured = pretenure(config, id, size, trace);
  return {id, size, pretenured,
          !pretenured &&
              trace.ask({Question::larger_than_eden, size, above, config.capacities.eden, id})};
}

std::optional<Space> eden_first(const Config& config, const Heap& heap, const Request& request,
                                bool has_collected, Trace& trace) {
  const auto fits = [&](Question question, Space space) {
    return trace.ask(
        {question, request.size, at_most, free_bytes(config, heap, space), request.id});
  };
  if (!request.pretenured) {
    if (fits(Question::fits_eden, Space::eden)) return Space::eden;
    const bool from_is_open = heap.tight && config.rules.flow == Flow::escalating;
    if (from_is_open && fits(Question::fits_from, Space::from)) return Space::from;
    // An object that an empty Eden could take is worth a collection before it is worth old.
    if (!has_collected && !heap.tight && !request.oversized) return std::nullopt;
  }
  if (fits(Question::fits_old, Space::old)) return Space::old;
  return std::nullopt;
}

bool pretenure(const Config& config, ObjectId id, Bytes size, Trace& trace) {
  const auto size_is = [&](Relation relation, Bytes threshold) {
    return threshold != 0 && trace.ask({Question::pretenured, size, relation, threshold, id});
  };
  switch (config.rules.pretenure) {
    case Pretenure::above:
      return size_is(above, config.tuning.pretenure_bytes);
    case Pretenure::at_least:
      return size_is(at_least, round_down(config.tuning.pretenure_bytes, word_bytes));
  }
  return false;
}

bool age_threshold(const Config& config, const Heap& heap, const Cell& survivor, Trace& trace) {
  const auto& [id, age, size] = survivor;
  return trace.ask({Question::below_threshold, age, below, heap.threshold, id}) &&
         trace.ask(
             {Question::fits_to_space, size, at_most, free_bytes(config, heap, Space::to), id});
}

std::uint32_t dynamic_age(const Config& config, const AgeTable& copied, Trace& trace) {
  const std::uint32_t most = config.tuning.max_threshold;
  if (config.tuning.never_tenure) return most;
  Bytes counted = 0;
  for (std::uint32_t age = 1; age <= max_age; ++age) {
    if (copied[age] == 0) continue;
    switch (config.rules.dynamic_age) {
      case DynamicAge::single:
        counted = copied[age];
        break;
      case DynamicAge::cumulative:
        counted += copied[age];
        break;
      case DynamicAge::off:
        return most;
    }
    if (trace.ask({Question::age_passes_target, counted, above, survivor_target(config),
                   null_object, age})) {
      return std::min(age, most);
    }
  }
  return most;
}

bool promotion_guarantee(const Run& run) {
  const Heap& heap = run.heap;
  const auto answer = [&](bool may_run, Outcome outcome, Bytes amount = 0) {
    run.trace.note(outcome, null_object, amount);
    return may_run;
  };
  if (heap.used[Space::to] != 0) {
    return answer(false, Outcome::to_space_not_empty, heap.used[Space::to]);
  }
  const bool by_mean = run.config.rules.guarantee == Guarantee::mean;
  const auto old_holds = [&](Question question, Bytes bytes) {
    return run.trace.ask({question, run.free_in(Space::old), by_mean ? above : at_least, bytes});
  };
  if (old_holds(Question::old_holds_young, heap.used[Space::eden] + heap.used[Space::from])) {
    return answer(true, Outcome::guarantee_holds);
  }
  if (by_mean && !run.config.tuning.handle_promotion_failure) {
    return answer(false, Outcome::risk_forbidden);
  }
  if (old_holds(Question::old_holds_average, run.expected_promotion())) {
    return answer(true, Outcome::guarantee_risked);
  }
  return answer(false, Outcome::guarantee_refused);
}

Bytes survivor_target(const Config& config) {
  const Bytes words = config.capacities.survivor / word_bytes;
  return words * config.tuning.target_survivor_percent / 100 * word_bytes;
}

}  // namespace tenure::serial

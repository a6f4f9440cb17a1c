#include "tenure/model/parallel/rules.hpp"

namespace tenure::parallel {

using enum Relation;

bool is_large(const Run& run, ObjectId id) {
  const Bytes half = round_down(run.config.capacities.eden / 2, word_bytes);
  return run.trace.ask({Question::half_of_eden, run.graph[id].size, at_least, half, id});
}

bool promotion_guarantee(const Run& run) {
  const Heap& heap = run.heap;
  const auto answer = [&](bool may_run, Outcome outcome, Bytes amount = 0) {
    run.trace.note(outcome, null_object, amount);
    return may_run;
  };
  const auto old_holds = [&](Question question, Bytes bytes) {
    return run.trace.ask({question, run.free_in(Space::old), above, bytes});
  };
  if (heap.used[Space::to] != 0) {
    return answer(false, Outcome::to_space_not_empty, heap.used[Space::to]);
  }
  // Even so promotion can fail, since the buffers waste some of old.
  if (old_holds(Question::old_holds_young, heap.used[Space::eden] + heap.used[Space::from])) {
    return answer(true, Outcome::guarantee_holds);
  }
  if (old_holds(Question::old_holds_average, run.expected_promotion())) {
    return answer(true, Outcome::guarantee_risked);
  }
  return answer(false, Outcome::guarantee_refused);
}

bool old_is_too_full(const Run& run) {
  switch (run.config.rules.full_after_minor) {
    case FullAfterMinor::never:
      return false;
    case FullAfterMinor::by_average:
      // The JVM compares them in single precision.
      const auto room = static_cast<Bytes>(static_cast<float>(run.free_in(Space::old)));
      return run.trace.ask({Question::old_below_average, room, below, run.expected_promotion()});
  }
  return false;
}

}  // namespace tenure::parallel

#include "tenure/model/serial/rules.hpp"

namespace tenure::serial {

bool collect_minor(const Run& run) {
  const Config& config = run.config;
  Heap& heap = run.heap;
  AgeTable copied{};
  Bytes promoted = 0;
  const auto copy = [&](const Cell& cell) {
    if (!age_threshold(config, heap, cell, run.trace)) return false;
    heap.place(Space::to, aged(cell));
    copied[aged(cell).age] += cell.size;
    return true;
  };
  const auto promote = [&](const Cell& cell) {
    if (!run.trace.ask({Question::promotion_fits, cell.size, Relation::at_most,
                        run.free_in(Space::old), cell.id})) {
      return false;
    }
    heap.place(Space::old, cell);
    promoted += cell.size;
    return true;
  };
  const bool succeeded = evacuate(run, copy, promote);

  if (succeeded || config.rules.failed_promotion == FailedPromotion::swap) {
    heap.swap_survivor_spaces();
  }
  if (succeeded) {
    heap.tight = false;
    heap.threshold = dynamic_age(config, copied, run.trace);
    const bool lowered = heap.threshold < config.tuning.max_threshold;
    run.trace.note(lowered ? Outcome::threshold_lowered : Outcome::threshold_at_max, null_object,
                   heap.threshold);
  }
  if (succeeded || config.rules.flow == Flow::escalating) {
    heap.promotions.sample(promoted, config.tuning);
  }
  run.trace.note(succeeded ? Outcome::minor_succeeded : Outcome::promotion_failed, null_object,
                 promoted);
  end_collection(run, succeeded ? Collection::minor : Collection::failed_minor);
  return succeeded;
}

}  // namespace tenure::serial

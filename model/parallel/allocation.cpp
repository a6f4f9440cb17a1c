// What a step sets going: the path of an allocation, and the collections that a miss starts.
#include "tenure/model/parallel/rules.hpp"

namespace tenure::parallel {
namespace {

bool fits(const Run& run, Space space, ObjectId id) {
  const Question question = space == Space::eden ? Question::fits_eden : Question::fits_old;
  return run.trace.ask({question, run.graph[id].size, Relation::at_most, run.free_in(space), id});
}

std::optional<Space> eden_or_old(const Run& run, ObjectId id) {
  if (fits(run, Space::eden, id)) return Space::eden;
  if (fits(run, Space::old, id)) return Space::old;
  return std::nullopt;
}

// Runs a minor collection if it may. Returns why a full one must follow, if so.
std::optional<Outcome> young_step(const Run& run) {
  if (!promotion_guarantee(run)) return Outcome::full_by_guarantee;
  if (!collect_minor(run, true)) return Outcome::full_after_failed_promotion;
  if (old_is_too_full(run)) return Outcome::full_for_nearly_full_old;
  return std::nullopt;
}

// For a full collection that is asked for in its own right.
void collect_both(const Run& run, Outcome cause) {
  if (run.config.rules.system_gc == SystemGc::minor_first && promotion_guarantee(run)) {
    collect_minor(run, cause != Outcome::full_on_request);
  }
  collect_full(run, cause);
}

bool marches_on(const Run& run, ObjectId id) {
  std::uint32_t& march = run.heap.death_march;
  if (march == 0) return false;
  march = run.witness.recall(march < longest_death_march) ? march + 1 : 0;
  if (march != 0) run.trace.note(Outcome::death_march, id, march);
  return march != 0;
}

// JDK 8 to 21 do all that they can to make room in Eden, and only then turn to old.
std::optional<Space> after_miss_until_21(const Run& run, ObjectId id) {
  const bool large = is_large(run, id);
  if ((large || marches_on(run, id)) && fits(run, Space::old, id)) return Space::old;

  const std::optional<Outcome> cause = young_step(run);
  if (cause) collect_full(run, *cause);
  bool has_room = fits(run, Space::eden, id);
  if (!has_room && !cause) {
    collect_both(run, Outcome::full_for_missed_eden);
    has_room = fits(run, Space::eden, id);
  }
  if (has_room) {
    run.heap.death_march = 0;
    return Space::eden;
  }
  if (!large && run.heap.death_march == 0) run.heap.death_march = 1;
  if (fits(run, Space::old, id)) return Space::old;
  return std::nullopt;
}

std::optional<Space> after_miss_from_25(const Run& run, ObjectId id) {
  if (!is_large(run, id)) {
    pause(run);
  } else if (fits(run, Space::old, id)) {
    return Space::old;
  } else {
    collect_full(run, Outcome::full_for_old_request);
  }
  return eden_or_old(run, id);
}

std::optional<Space> choose_space(const Run& run, ObjectId id) {
  if (fits(run, Space::eden, id)) return Space::eden;
  const auto after_miss = run.config.jdk <= 21 ? after_miss_until_21 : after_miss_from_25;
  if (const auto space = after_miss(run, id)) return space;
  collect_both(run, Outcome::full_as_last_resort);
  return eden_or_old(run, id);
}

}  // namespace

std::optional<Space> find_room(const Run& run, ObjectId id) {
  const Tuning& tuning = run.config.tuning;
  const Bytes size = run.graph[id].size;
  if (tuning.pretenure_bytes != 0 && size >= tuning.pretenure_bytes) {
    run.trace.note(Outcome::pretenuring_ignored, id);
  }
  const std::optional<Space> space = choose_space(run, id);
  // JDK 8 counts these as promoted too. It takes their words for bytes, and pads their average by
  // SurvivorPadding.
  if (space == Space::old && run.config.jdk == 8) {
    run.heap.direct_to_old.sample(size / word_bytes,
                                  {.average_weight_percent = tuning.average_weight_percent});
  }
  return space;
}

void pause(const Run& run) {
  if (const std::optional<Outcome> cause = young_step(run)) collect_full(run, *cause);
}

void system_gc(const Run& run) { collect_both(run, Outcome::full_on_request); }

Latitude latitude(const Config& config, const Heap& /*before*/, Op op) {
  const bool escalates = op == Op::allocate && config.jdk <= 21;
  return {.most_minor_collections = escalates ? 3U : 1U,
          .most_full_collections = op == Op::allocate ? 2U : 1U,
          .full_collections_before_failing = 2,
          .most_dead_wood = op == Op::gc_full ? 0 : config.capacities.old,
          .may_start_death_march = escalates};
}

}  // namespace tenure::parallel

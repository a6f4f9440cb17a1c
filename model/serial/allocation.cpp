// What a step sets going: the path of an allocation, and the pause that a miss starts.
#include "tenure/model/serial/rules.hpp"

namespace tenure::serial {
namespace {

// Runs the minor collection of a pause, if it has one. Returns why a full one must follow, if so.
std::optional<Outcome> young_step(const Run& run, const Request& request) {
  const Config& config = run.config;
  const Flow flow = config.rules.flow;
  if (request.pretenured || (request.oversized && flow == Flow::simple)) {
    return Outcome::full_for_old_request;
  }
  if (flow == Flow::escalating && run.heap.tight) return Outcome::full_while_tight;
  if (!promotion_guarantee(run)) {
    if (flow == Flow::escalating) run.heap.promotions.sample(0, config.tuning);
    return Outcome::full_by_guarantee;
  }
  if (!collect_minor(run)) return Outcome::full_after_failed_promotion;

  if (flow != Flow::escalating) return std::nullopt;
  if (request.oversized) return Outcome::full_for_missed_eden;
  if (run.trace.ask(
          {Question::old_nearly_full, run.free_in(Space::old), Relation::below, old_reserve})) {
    return Outcome::full_for_nearly_full_old;
  }
  return std::nullopt;
}

// Returns whether it ran a full collection.
bool pause_for(const Run& run, const Request& request) {
  retire_tlab(run.config, run.heap);
  const std::optional<Outcome> cause = young_step(run, request);
  if (cause) collect_full(run, *cause);
  return cause.has_value();
}

}  // namespace

std::optional<Space> find_room(const Run& run, ObjectId id) {
  const Request request = request_for(run.config, id, run.graph[id].size, run.trace);
  const auto attempt = [&](bool has_collected) {
    return eden_first(run.config, run.heap, request, has_collected, run.trace);
  };
  if (const auto space = attempt(false)) return space;
  const bool ran_full = pause_for(run, request);
  if (const auto space = attempt(true)) return space;
  // HotSpot's last resort frees dead wood, so it is worth running even after a full collection.
  if (ran_full && run.config.rules.flow == Flow::simple) return std::nullopt;
  retire_tlab(run.config, run.heap);
  collect_full(run, Outcome::full_as_last_resort);
  return attempt(true);
}

void pause(const Run& run) { pause_for(run, {}); }

void system_gc(const Run& run) {
  retire_tlab(run.config, run.heap);
  switch (run.config.rules.system_gc) {
    case SystemGc::minor_first:
      if (promotion_guarantee(run)) collect_minor(run);
      break;
    case SystemGc::full_only:
      break;
  }
  collect_full(run, Outcome::full_on_request);
}

Latitude latitude(const Config& config, const Heap& before, Op op) {
  const Flow flow = config.rules.flow;
  return {.most_minor_collections = 1,
          .most_full_collections = op == Op::allocate && flow != Flow::simple ? 2U : 1U,
          .full_collections_before_failing = flow == Flow::escalating ? 2U : 1U,
          .most_dead_wood = dead_wood_budget(config, before.full_collections + 1)};
}

}  // namespace tenure::serial

// What a step sets going: the path of an allocation, and the pause that a miss starts.
#include "tenure/model/collections.hpp"
#include "tenure/model/rules.hpp"

namespace tenure {
namespace {

// Runs the minor collection of a pause, if it has one. Returns why a full one must follow, if so.
std::optional<Outcome> young_step(const Run& run, const Request& request) {
  const Config& config = run.config;
  const Flow flow = config.rules.flow;
  if (request.pretenured || (request.oversized && flow == Flow::simple)) {
    return Outcome::full_for_old_request;
  }
  if (flow == Flow::escalating && run.heap.tight) return Outcome::full_while_tight;
  if (!promotion_guarantee(config, run.heap, run.trace)) {
    if (flow == Flow::escalating) run.heap.promotions.sample(0, config.tuning);
    return Outcome::full_by_guarantee;
  }
  if (!collect_minor(run)) return Outcome::full_after_failed_promotion;

  if (flow != Flow::escalating) return std::nullopt;
  if (request.oversized) return Outcome::full_for_missed_eden;
  if (run.trace.ask({Question::old_nearly_full, free_bytes(config, run.heap, Space::old),
                     Relation::below, old_reserve})) {
    return Outcome::full_for_nearly_full_old;
  }
  return std::nullopt;
}

// Returns whether it ran a full collection.
bool pause(const Run& run, const Request& request) {
  const std::optional<Outcome> cause = young_step(run, request);
  if (cause) collect_full(run, *cause);
  return cause.has_value();
}

std::optional<Space> find_room(const Run& run, const Request& request) {
  const auto attempt = [&](bool has_collected) {
    return eden_first(run.config, run.heap, request, has_collected, run.trace);
  };
  if (const auto space = attempt(false)) return space;
  const bool ran_full = pause(run, request);
  if (const auto space = attempt(true)) return space;
  // HotSpot's last resort frees dead wood, so it is worth running even after a full collection.
  if (ran_full && run.config.rules.flow == Flow::simple) return std::nullopt;
  collect_full(run, Outcome::full_as_last_resort);
  return attempt(true);
}

std::optional<Space> allocate(const Run& run, ObjectId id) {
  const Request request = request_for(run.config, id, run.graph[id].size, run.trace);
  const std::optional<Space> space = find_room(run, request);
  if (!space) {
    run.trace.note(Outcome::out_of_memory, id);
    return std::nullopt;
  }
  run.heap.place(*space, {.id = id, .size = request.size});
  const Outcome young = space == Space::eden ? Outcome::placed_in_eden : Outcome::placed_in_from;
  run.trace.note(space == Space::old ? Outcome::placed_in_old : young, id);
  return space;
}

void system_gc(const Run& run) {
  switch (run.config.rules.system_gc) {
    case SystemGc::minor_first:
      if (promotion_guarantee(run.config, run.heap, run.trace)) collect_minor(run);
      break;
    case SystemGc::full_only:
      break;
  }
  collect_full(run, Outcome::full_on_request);
}

}  // namespace

std::optional<Space> advance(const Run& run, Op op, ObjectId fresh) {
  run.trace.clear();
  if (op == Op::allocate) return allocate(run, fresh);
  if (op == Op::gc_minor) pause(run, {});
  if (op == Op::gc_full) system_gc(run);
  return std::nullopt;
}

}  // namespace tenure

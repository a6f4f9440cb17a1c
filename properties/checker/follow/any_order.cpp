#include "tenure/properties/checker/follow/any_order.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tenure/properties/checker/follow/compare.hpp"

namespace tenure::following {
namespace {

std::optional<Violation> check_objects(const Situation& situation, const Policy& policy,
                                       const Heap& before, const Heap& after,
                                       std::uint32_t minors) {
  const Graph& graph = situation.graph;
  std::vector<Cell> sequence;
  By<ObjectId, std::optional<std::uint32_t>> ages(graph.slots());
  for (const Space space : sliding_order) {
    for (const Cell& cell : after.cells[space]) ages[sequence.emplace_back(cell).id] = cell.age;
  }
  auto next = sequence.begin();
  for (const Space space : sliding_order) {
    const std::uint32_t rises = space == Space::old ? 0 : minors;
    for (const Cell& cell : before.cells[space]) {
      if (!ages[cell.id]) continue;
      if (rises == 0 && next++->id != cell.id) {
        return Violation{Rule::full_collection, "the next object by address",
                         graph.describe(cell.id), graph.describe(next[-1].id)};
      }
      const Object& object = graph[cell.id];
      const std::uint32_t age = *ages[cell.id];
      const std::uint32_t most = std::max(
          cell.age, std::min({cell.age + rises, max_age, situation.config.first_threshold()}));
      const bool may_reset =
          applies(Outcome::age_reset, policy) && !object.hashed && object.locks == 0;
      if ((age >= cell.age && age <= most) || (age < std::max(rises, 1U) && may_reset)) continue;
      return Violation{Rule::age_threshold, "the age of " + graph.describe(cell.id),
                       fmt::format("from {} to {}", cell.age, most), fmt::to_string(age)};
    }
  }
  return std::nullopt;
}

std::optional<Violation> check_totals(const Situation& situation, const Policy& policy,
                                      const Heap& before, const Latitude& latitude, Bytes wood) {
  const Observation& seen = situation.step.seen;
  const std::uint64_t fulls = seen.full_collections - before.full_collections;
  const std::uint64_t least = seen.out_of_memory ? latitude.full_collections_before_failing : 1;
  if (fulls < least || fulls > latitude.most_full_collections) {
    return Violation{Rule::pause, "the full collections of this step",
                     fmt::to_string(fulls < least ? least : latitude.most_full_collections),
                     fmt::to_string(fulls)};
  }
  if (const Bytes limit = fulls == 1 ? latitude.most_dead_wood : 0; wood > limit) {
    return Violation{Rule::full_collection, "the dead wood", fmt::format("at most {} bytes", limit),
                     fmt::to_string(wood)};
  }
  const bool may_change = latitude.most_minor_collections != 0 &&
                          applies(Outcome::threshold_lowered, policy) && seen.threshold != 0 &&
                          seen.threshold <= situation.config.tuning.max_threshold;
  if (seen.threshold == before.threshold || may_change) return std::nullopt;
  return Violation{Rule::dynamic_age, "the threshold for the next minor collection",
                   fmt::to_string(before.threshold), fmt::to_string(seen.threshold)};
}

std::optional<Space> place_for(const Situation& situation, const Policy& policy, const Heap& heap,
                               bool pretenured) {
  const auto fits = [&](Space space) {
    return situation.graph[situation.step.fresh].size <= free_bytes(situation.config, heap, space);
  };
  if (!pretenured && fits(Space::eden)) return Space::eden;
  if (!pretenured && heap.tight && applies(Outcome::placed_in_from, policy) && fits(Space::from))
    return Space::from;
  return fits(Space::old) ? std::optional(Space::old) : std::nullopt;
}

}  // namespace

std::optional<Violation> hold_to_any_order(const Situation& situation, const Policy& policy,
                                           const Heap& before, const Heap& replayed,
                                           const Trace& trace, bool may_run_minor,
                                           std::vector<Candidate>& found) {
  const auto& [config, graph, locks, step, hides_order] = situation;
  const Observation& seen = step.seen;
  Marks expected = graph.reachable();
  if (step.fresh != null_object) expected[step.fresh] = seen.placed ? 1 : 0;
  if (auto violation = compare_membership(graph, expected, seen, true)) return violation;

  // The heap as the last full collection left it, with its dead wood taken for resident bytes.
  Heap compacted = replayed;
  for (const Space space : all_spaces) compacted.clear(space);
  Bytes known = config.resident;
  for (const Placement& object : seen.objects) {
    known += object.space == Space::old ? graph[object.id].size : 0;
    if (object.id != step.fresh)
      compacted.place(object.space, {object.id, object.age, graph[object.id].size});
  }
  const Bytes wood = round_down(std::max(seen.used[Space::old], known) - known, word_bytes);
  Config wooded = config;
  wooded.resident += wood;
  compacted.used[Space::old] += wooded.resident;
  compacted.threshold = seen.threshold;
  compacted.full_collections = seen.full_collections - 1;
  for (const Space space : all_spaces) {
    if (compacted.used[space] <= config.capacity(space)) continue;
    return Violation{Rule::used_bytes, fmt::format("the bytes used in {}", name_of(space)),
                     fmt::format("at most {}", config.capacity(space)),
                     fmt::to_string(compacted.used[space])};
  }

  Latitude latitude = collector_of(config).latitude(config, before, step.op);
  if (!may_run_minor) latitude.most_minor_collections = 0;
  if (auto violation = check_totals(situation, policy, before, latitude, wood)) return violation;
  if (auto violation =
          check_objects(situation, policy, before, compacted, latitude.most_minor_collections))
    return violation;

  std::optional<Violation> violation;
  const std::size_t found_before = found.size();
  Choices choices(2);  // whether the heap is tight can hang on the average
  do {
    Candidate again{compacted, true};
    Trace reasons;
    Replay witness(situation, again, choices, reasons);
    collector_of(config).collect_full({wooded, graph, again.heap, reasons, witness},
                                      Outcome::full_on_request);
    Heap after = replayed;
    after.cells = again.heap.cells;
    after.used = again.heap.used;
    after.tight = again.heap.tight;
    after.threshold = seen.threshold;
    after.full_collections = seen.full_collections;
    if (wood != 0) after.cells[Space::old].push_back({.size = wood});
    std::optional<Space> placed;
    if (step.op == Op::allocate) {
      placed = place_for(situation, policy, after, trace.has_affirmed(Question::pretenured));
      if (placed) after.place(*placed, {.id = step.fresh, .size = graph[step.fresh].size});
      if (!placed) reasons.note(Outcome::out_of_memory);
    }
    violation = Comparison{config, graph, reasons, step}.of_step(after, placed, true);
    if (violation) continue;
    if (latitude.may_start_death_march) after.death_march = placed == Space::eden ? 0 : 1;
    if (config.tuning.adaptive && config.collector == Collector::parallel && step.op != Op::gc_full)
      after.timed_collections = before.timed_collections + latitude.most_minor_collections;
    found.push_back({after, true, wood != 0});
    if (same_totals(replayed, seen)) continue;
    // The last TLAB's objects may be still to count, unless a second collection has run.
    for (const Bytes uncounted : {Bytes{0}, before.tlab.filled}) {
      after.tlab.allocated = uncounted + (placed ? graph[step.fresh].size : 0);
      found.push_back({after, true, wood != 0});
    }
  } while (choices.next());
  return found.size() != found_before ? std::nullopt : violation;
}

}  // namespace tenure::following

#include "tenure/properties/checker/follow/compare.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "tenure/properties/checker/machine.hpp"

namespace tenure {
namespace {

using Mismatch = std::optional<Violation>;

// Adds the model's last few comparisons of those that `relevant` picks.
template <class Predicate>
Violation because(const Comparison& c, Violation violation, Predicate relevant) {
  constexpr std::size_t most = 6;
  for (const Trace::Entry& entry : c.trace.entries) {
    const auto* decision = std::get_if<Decision>(&entry);
    if (decision == nullptr || !relevant(*decision)) continue;
    const bool about_age = decision->question == Question::age_passes_target;
    violation.reasons.push_back((about_age ? fmt::format("at age {}, ", decision->age) : "") +
                                to_string(*decision));
    if (violation.reasons.size() > most) violation.reasons.erase(violation.reasons.begin());
  }
  return violation;
}

Violation because_of_rule(const Comparison& c, Violation violation) {
  const Rule rule = violation.rule;
  return because(c, std::move(violation),
                 [rule](const Decision& decision) { return rule_of(decision.question) == rule; });
}

Violation because_of_object(const Comparison& c, Violation violation, ObjectId id) {
  return because(c, std::move(violation),
                 [id](const Decision& decision) { return decision.about == id; });
}

Violation because_of_pause(const Comparison& c, Violation violation) {
  violation = because(c, std::move(violation), [](const Decision& decision) {
    const Rule rule = rule_of(decision.question);
    return rule == Rule::promotion_guarantee || rule == Rule::pause ||
           (decision.question == Question::promotion_fits && !decision);
  });
  for (const Trace::Entry& entry : c.trace.entries) {
    const auto* event = std::get_if<Event>(&entry);
    if (event == nullptr) continue;
    const Rule rule = rule_of(event->outcome);
    if (rule == Rule::promotion_guarantee || rule == Rule::pause) {
      violation.reasons.emplace_back(name_of(event->outcome));
    }
  }
  return violation;
}

bool model_pretenured(const Comparison& c) { return c.trace.has_affirmed(Question::pretenured); }

bool has_any(const Trace& trace, Outcome first, Outcome last) {
  return (trace.outcomes >> static_cast<std::size_t>(first)
                                << (outcome_count - 1 - static_cast<std::size_t>(last) +
                                    static_cast<std::size_t>(first)))
      .any();
}

// Whose fault it is when a `new` goes to the wrong place, or collects when it should not.
Violation misplaced(const Comparison& c, std::string what, std::string expected,
                    std::string actual) {
  const bool seen_pretenured = c.config.tuning.pretenure_bytes != 0 &&
                               c.step.seen.placed == Space::old &&
                               !c.trace.has(Outcome::placed_in_old);
  Rule rule = model_pretenured(c) || seen_pretenured ? Rule::pretenure : Rule::eden_first;
  if (c.step.seen.out_of_memory != c.trace.has(Outcome::out_of_memory)) rule = Rule::out_of_memory;
  if (c.step.op != Op::allocate) rule = Rule::pause;
  return because_of_object(c, {rule, std::move(what), std::move(expected), std::move(actual)},
                           c.step.fresh);
}

std::string describe(std::optional<Collection> kind) {
  if (!kind) return "none";
  if (kind == Collection::full) return "a full collection";
  return kind == Collection::minor ? "a minor collection" : "a minor collection that fails";
}

std::string describe(std::optional<Space> placed) {
  return placed ? std::string(name_of(*placed)) : "out of memory";
}

bool same_objects(const Heap& heap, const Observation& seen) {
  auto next = seen.objects.begin();
  for (const Space space : all_spaces) {
    for (const Cell& cell : heap.cells[space]) {
      if (cell.id == null_object) continue;
      if (next == seen.objects.end() || next->id != cell.id || next->space != space ||
          next->age != cell.age) {
        return false;
      }
      ++next;
    }
  }
  return next == seen.objects.end();
}

Mismatch compare_objects(const Comparison& c, const Heap& heap, const Observation& seen,
                         bool after_full) {
  if (same_objects(heap, seen)) return std::nullopt;
  if (auto odd = compare_membership(c.graph, heap.occupants(c.graph.slots()), seen, after_full)) {
    return odd;
  }
  const Rule rule = after_full ? Rule::full_collection : Rule::age_threshold;
  const std::vector<Placement> expected = placements(c.graph, heap);
  By<ObjectId, const Placement*> actual_of(c.graph.slots());
  for (const Placement& object : seen.objects) actual_of[object.id] = &object;
  for (const Placement& object : expected) {
    const Placement& actual = *actual_of[object.id];
    if (actual.space == object.space && actual.age == object.age) continue;
    const bool wrapped = !after_full && object.age == max_age && actual.age == 0;
    const auto where = [](const Placement& at) {
      return fmt::format("in {} at age {}", name_of(at.space), at.age);
    };
    Violation violation{rule, c.graph.describe(object.id), where(object), where(actual)};
    if (wrapped || actual.age > max_age) violation.rule = Rule::age_fits_4_bits;
    if (object.id == c.step.fresh) violation.rule = Rule::eden_first;
    return because_of_object(c, std::move(violation), object.id);
  }
  const auto [first, other] =
      std::ranges::mismatch(expected, seen.objects, {}, &Placement::id, &Placement::id);
  return Violation{after_full ? Rule::full_collection : Rule::survivors,
                   fmt::format("the next object by address in {}", name_of(first->space)),
                   c.graph.describe(first->id), c.graph.describe(other->id)};
}

Mismatch compare_totals(const Comparison& c, const Heap& heap, const Observation& seen,
                        bool after_full) {
  if (same_totals(heap, seen)) return std::nullopt;
  if (seen.threshold != heap.threshold) {
    return because_of_rule(c, {Rule::dynamic_age, "the threshold for the next minor collection",
                               fmt::to_string(heap.threshold), fmt::to_string(seen.threshold)});
  }
  if (seen.full_collections != heap.full_collections) {
    return Violation{Rule::pause, "the number of full collections",
                     fmt::to_string(heap.full_collections), fmt::to_string(seen.full_collections)};
  }
  for (const Space space : all_spaces) {
    if (seen.used[space] == heap.used[space]) continue;
    if (space == Space::eden && c.config.tuning.use_tlab && !seen.collected) {
      return because_of_rule(
          c, {Rule::tlab, "the bytes used in eden", fmt::to_string(heap.used[space]),
              fmt::to_string(seen.used[space])});
    }
    // The objects agree, so in old it is the dead wood that differs.
    const bool dead_wood = after_full && space == Space::old;
    return because(c,
                   {dead_wood ? Rule::full_collection : Rule::used_bytes,
                    fmt::format("the bytes used in {}", name_of(space)),
                    fmt::to_string(heap.used[space]), fmt::to_string(seen.used[space])},
                   [dead_wood](const Decision& decision) {
                     return dead_wood && decision.question == Question::dead_run_stays;
                   });
  }
  return std::nullopt;
}

}  // namespace

Mismatch compare_membership(const Graph& graph, const Marks& expected, const Observation& seen,
                            bool after_full) {
  Marks listed(graph.slots());
  for (const Placement& object : seen.objects) {
    const auto name = [&]() -> std::string {
      return object.id != null_object     ? graph.describe(object.id)
             : object.number != no_number ? fmt::format("#{}", raw(object.number))
                                          : "an object that nothing refers to";
    };
    if (object.id == null_object || expected[object.id] == 0) {
      return Violation{after_full ? Rule::no_garbage_after_full : Rule::survivors, name(),
                       "not in the heap", fmt::format("in {}", name_of(object.space))};
    }
    if (std::exchange(listed[object.id], 1) != 0) {
      return Violation{Rule::no_overlap, name(), "in one place", "in two"};
    }
  }
  for (ObjectId id{1}; id < graph.limit(); ++id) {
    if (expected[id] == 0 || listed[id] != 0) continue;
    const bool live = after_full || graph.reachable()[id] != 0;
    return Violation{live ? Rule::no_live_object_lost : Rule::survivors, graph.describe(id),
                     "in the heap", "missing"};
  }
  return std::nullopt;
}

Mismatch Comparison::of_collection(const Heap& heap, std::optional<Collection> kind,
                                   std::size_t index, const Report* report) const {
  const auto reported = report != nullptr ? std::optional(report->kind) : std::nullopt;
  if (report != nullptr && kind == reported) {
    const bool full = kind == Collection::full;
    if (auto violation = compare_objects(*this, heap, report->seen, full)) return violation;
    return compare_totals(*this, heap, report->seen, full);
  }
  Violation violation{Rule::pause, fmt::format("collection {} of this step", index + 1),
                      describe(kind), describe(reported)};
  if (index == 0 && (!kind || !reported || model_pretenured(*this))) {
    return misplaced(*this, violation.what, violation.expected, violation.actual);
  }
  if (index == 0 && has_any(trace, Outcome::guarantee_holds, Outcome::to_space_not_empty)) {
    violation.rule = Rule::promotion_guarantee;
  }
  if (kind && reported && kind != Collection::full && reported != Collection::full) {
    violation.rule = Rule::failed_promotion;
  }
  return because_of_pause(*this, std::move(violation));
}

Mismatch Comparison::of_step(const Heap& heap, std::optional<Space> placed, bool collected) const {
  const Observation& seen = step.seen;
  if (collected != seen.collected) {
    return misplaced(*this, "collections in this step", collected ? "at least one" : "none",
                     collected ? "none" : "at least one");
  }
  if (collected && seen.full_collections != heap.full_collections) {
    const bool hung_on_guarantee =
        step.op != Op::gc_full && !model_pretenured(*this) && !trace.has(Outcome::guarantee_holds);
    return because_of_pause(
        *this, {hung_on_guarantee ? Rule::promotion_guarantee : Rule::pause,
                "the number of full collections", fmt::to_string(heap.full_collections),
                fmt::to_string(seen.full_collections)});
  }
  const bool out_of_memory = step.op == Op::allocate && !placed;
  if (placed != seen.placed || out_of_memory != seen.out_of_memory) {
    if (step.op != Op::allocate || seen.placed.has_value() == seen.out_of_memory) {
      return Violation{Rule::log, "`placed` or `oom`", "one of them on a `new`, and only there",
                       "otherwise"};
    }
    return misplaced(*this, "the place of " + graph.describe(step.fresh), describe(placed),
                     describe(seen.placed));
  }
  const bool ran_full = has_any(trace, Outcome::full_on_request, Outcome::full_as_last_resort);
  if (collected && !step.reports) {
    if (auto violation = compare_objects(*this, heap, seen, ran_full)) return violation;
  }
  return compare_totals(*this, heap, seen, ran_full);
}

}  // namespace tenure

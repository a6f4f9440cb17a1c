#include "tenure/properties/checker/claims.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "tenure/properties/checker/breach.hpp"

namespace tenure {
namespace {

std::string outcome_of(const Observation& seen) {
  return fmt::format("{}{}", seen.placed ? name_of(*seen.placed) : "out of memory",
                     seen.collected ? ", after a collection" : ", with no collection");
}

}  // namespace

Claims::Claims(const Settings& settings, const Graph& graph, std::uint32_t claims,
               const tenure_usage& start)
    : graph_(graph), claims_(claims), rules_(settings.policy.rules), tuning_(settings.tuning) {
  std::ranges::copy(start.capacity_bytes, capacity_.values.begin());
  std::ranges::copy(start.used_bytes, before_.used.values.begin());
  before_.threshold = claimed(TENURE_DYNAMIC_AGE) ? tuning_.max_threshold : start.threshold;
  for (const Bytes promoted : settings.history) sample(promoted);
}

void Claims::check(const Seen& seen) {
  const Step& step = seen.step;
  const Observation& after = step.seen;
  places_.resize(graph_.slots());
  if (step.op == Op::allocate) {
    if (claimed(TENURE_PRETENURE)) only_large_objects_are_pretenured(step);
    if (claimed(TENURE_EDEN_FIRST)) objects_go_to_eden_first(step);
    if (claimed(TENURE_SLIDING_OLD) && after.out_of_memory) memory_runs_out_only_when_full(step);
  }
  if (after.collected) minor_runs_only_under_guarantee(step, seen.minor_collections > 0);

  const std::uint64_t fulls = after.full_collections - before_.full_collections;
  if (step.reports) {
    for (std::size_t i = 0; i < step.reports->size(); ++i) {
      collected((*step.reports)[i].kind, (*step.reports)[i].seen, seen.snapshots[i], step);
    }
  } else if (seen.minor_collections + fulls == 1) {
    Observation without_fresh = after;
    if (after.placed) without_fresh.used[*after.placed] -= graph_[step.fresh].size;
    std::erase_if(without_fresh.objects,
                  [&](const Placement& object) { return after.placed && object.id == step.fresh; });
    collected(fulls == 0 ? Collection::minor : Collection::full, without_fresh, seen.snapshots[0],
              step);
  } else if (after.collected) {
    // What lay between the collections of this step is hidden.
    average_.known = false;
    if (rules_.flow != Flow::simple) tight_.reset();
    remember(after);
  }

  before_.used = after.used;
  if (after.placed) places_[step.fresh] = {.space = *after.placed, .rank = ++ranks_};
}

void Claims::collected(Collection kind, const Observation& after,
                       const std::vector<tenure_object>& objects, const Step& step) {
  const Bytes old_growth =
      std::max(after.used[Space::old], before_.used[Space::old]) - before_.used[Space::old];
  if (kind == Collection::minor) {
    if (claimed(TENURE_AGE_THRESHOLD)) survivors_age_or_are_promoted(after);
    if (claimed(TENURE_DYNAMIC_AGE)) threshold_follows_survivor_ages(after, objects);
    tight_ = false;
    sample(old_growth);
  } else if (kind == Collection::failed_minor) {
    if (rules_.flow == Flow::escalating) sample(old_growth);
  } else {
    if (claimed(TENURE_SLIDING_OLD)) full_collection_keeps_order(after, step.fresh);
    if (rules_.flow == Flow::direct) sample(old_growth);
    tight_ = rules_.flow != Flow::simple && after.used[Space::eden] != 0;
    if (*tight_ && rules_.flow == Flow::escalating) {
      const std::optional<bool> allowed = guarantee_allows(after);
      tight_ = allowed ? std::optional(!*allowed) : std::nullopt;
    }
  }
  remember(after);
}

void Claims::remember(const Observation& state) {
  for (const Placement& object : state.objects) {
    places_[object.id] = {object.space, object.age, ++ranks_};
  }
  before_.used = state.used;
  before_.threshold = state.threshold;
  before_.full_collections = state.full_collections;
}

Bytes Claims::room(const Observation& state, Space space) const {
  return capacity_[space] - std::min(capacity_[space], state.used[space]);
}

bool Claims::is_past_pretenure_threshold(Bytes size) const {
  const Bytes threshold = tuning_.pretenure_bytes;
  if (rules_.pretenure == Pretenure::above) return threshold != 0 && size > threshold;
  return threshold >= 8 && size / 8 >= threshold / 8;
}

void Claims::only_large_objects_are_pretenured(const Step& step) const {
  const Bytes size = graph_[step.fresh].size;
  const bool past = is_past_pretenure_threshold(size);
  const bool in_old = step.seen.placed == Space::old;
  const bool wrong =
      past ? step.seen.placed && !in_old
           : in_old && tuning_.pretenure_bytes != 0 && size <= room(before_, Space::eden);
  if (!wrong) return;
  breach(Rule::pretenure,
         fmt::format("the place of {}, of {} bytes, under a threshold of {}",
                     graph_.describe(step.fresh), size, tuning_.pretenure_bytes),
         past ? "old" : "eden", outcome_of(step.seen));
}

void Claims::objects_go_to_eden_first(const Step& step) const {
  const Bytes size = graph_[step.fresh].size;
  const Observation& after = step.seen;
  if (is_past_pretenure_threshold(size)) return;
  const auto require = [&](bool holds, const char* expected) {
    if (holds) return;
    breach(Rule::eden_first,
           fmt::format("the place of {}, of {} bytes, with {} free in Eden",
                       graph_.describe(step.fresh), size, room(before_, Space::eden)),
           expected, outcome_of(after));
  };
  if (size <= room(before_, Space::eden)) {
    require(after.placed == Space::eden && !after.collected, "eden, with no collection");
  } else if (size > capacity_[Space::eden]) {
    require(after.placed != Space::eden, "not eden");
  } else {
    require(after.collected || tight_ != false, "a collection first");
    // A free list may have no room for the survivors, however much Eden has afterwards.
    const bool gave_up = after.out_of_memory && !claimed(TENURE_SLIDING_OLD);
    require(after.placed == Space::eden || size > room(after, Space::eden) || gave_up,
            "eden, after a collection");
  }
}

void Claims::memory_runs_out_only_when_full(const Step& step) const {
  const Bytes size = graph_[step.fresh].size;
  const Observation& after = step.seen;
  const std::string what = fmt::format("{}, of {} bytes", graph_.describe(step.fresh), size);
  if (after.full_collections == before_.full_collections) {
    breach(Rule::out_of_memory, what, "a full collection first", "out of memory without one");
  }
  for (const Space space : {Space::eden, Space::old}) {
    if (size > room(after, space) || (space == Space::eden && is_past_pretenure_threshold(size))) {
      continue;
    }
    breach(Rule::out_of_memory, what,
           fmt::format("in {}, which has {} bytes free", name_of(space), room(after, space)),
           "out of memory");
  }
}

void Claims::sample(Bytes promoted) {
  const auto bytes = static_cast<double>(promoted);
  ++average_.samples;
  average_.sum += bytes;
  const double weight =
      std::max<double>(tuning_.average_weight_percent, std::floor(100 / average_.samples)) / 100;
  average_.weighted += weight * (bytes - average_.weighted);
  if (promoted == 0) return;
  average_.deviation += weight * (std::abs(bytes - average_.weighted) - average_.deviation);
}

// Empty when it hangs on an average that is unknown, or on how that average is rounded.
std::optional<bool> Claims::guarantee_allows(const Observation& state) const {
  if (state.used[Space::to] != 0) return false;
  const auto free = static_cast<double>(room(state, Space::old));
  const auto young = static_cast<double>(state.used[Space::eden] + state.used[Space::from]);
  const bool by_mean = rules_.guarantee == Guarantee::mean;
  if (by_mean ? free > young : free >= young) return true;
  if (by_mean && !tuning_.handle_promotion_failure) return false;
  if (!average_.known) return std::nullopt;
  if (by_mean) return free * std::max(average_.samples, 1.0) > average_.sum;
  const double padded = average_.weighted + tuning_.promoted_padding * average_.deviation;
  const double rounding = 1e-4 * (tuning_.promoted_padding + 1.0) * (padded + average_.weighted);
  if (free > padded + rounding || padded == 0) return true;
  return free + 1 < padded - rounding ? std::optional(false) : std::nullopt;
}

void Claims::minor_runs_only_under_guarantee(const Step& step, bool minor_ran) {
  const Bytes size = graph_[step.fresh].size;
  const bool escalating = rules_.flow == Flow::escalating;
  bool consulted = step.op != Op::gc_full || rules_.system_gc == SystemGc::minor_first;
  if (step.op == Op::allocate) {
    consulted = !is_past_pretenure_threshold(size) &&
                (rules_.flow != Flow::simple || size <= capacity_[Space::eden]);
  }
  if (consulted && escalating && step.op != Op::gc_full && tight_ != false) {
    average_.known &= tight_.has_value();
    return;
  }
  if (!consulted) return;
  const std::optional<bool> allowed = guarantee_allows(before_);
  if (escalating && !minor_ran && step.op != Op::gc_full) sample(0);
  if (!claimed(TENURE_PROMOTION_GUARANTEE) || allowed.value_or(minor_ran) == minor_ran) return;
  breach(
      Rule::promotion_guarantee,
      fmt::format("the pause, with {} bytes free in old and {} used in young",
                  room(before_, Space::old), before_.used[Space::eden] + before_.used[Space::from]),
      minor_ran ? "no minor collection" : "a minor collection", minor_ran ? "one ran" : "none ran");
}

void Claims::survivors_age_or_are_promoted(const Observation& after) const {
  for (const Placement& object : after.objects) {
    if (object.id == null_object) continue;
    const Place& was = places_[object.id];
    const bool fits = graph_[object.id].size <= room(after, Space::from);
    const bool may_stay_young = was.space != Space::old && was.age < before_.threshold;
    const bool stays_young = may_stay_young && (fits || object.space == Space::from);
    const std::uint32_t age = stays_young ? std::min(was.age + 1, 15U) : was.age;
    // An old space of another kind need not keep ages at all.
    const bool age_counts = stays_young || claimed(TENURE_SLIDING_OLD);
    if (object.space == (stays_young ? Space::from : Space::old) &&
        (object.age == age || !age_counts)) {
      continue;
    }
    breach(age == 15 && object.age == 0 ? Rule::age_fits_4_bits : Rule::age_threshold,
           fmt::format("{}, of age {} under a threshold of {}", graph_.describe(object.id), was.age,
                       before_.threshold),
           stays_young ? fmt::format("in from at age {}", age) : "in old, at the same age",
           fmt::format("in {} at age {}", name_of(object.space), object.age));
  }
}

void Claims::threshold_follows_survivor_ages(const Observation& after,
                                             const std::vector<tenure_object>& objects) const {
  const auto fills_target = [&](std::uint32_t age) {
    Bytes bytes = 0;
    for (const tenure_object& object : objects) {
      const bool counts =
          rules_.dynamic_age == DynamicAge::single ? object.age == age : object.age <= age;
      if (object.space == TENURE_FROM && counts) bytes += object.size_bytes;
    }
    return bytes * 100 > capacity_[Space::from] * tuning_.target_survivor_percent;
  };
  std::uint32_t expected = tuning_.max_threshold;
  const bool adapts = rules_.dynamic_age != DynamicAge::off && !tuning_.never_tenure;
  for (std::uint32_t age = expected; adapts && age-- > 1;) {
    if (fills_target(age)) expected = age;
  }
  if (after.threshold == expected) return;
  breach(Rule::dynamic_age, "the threshold for the next minor collection", fmt::to_string(expected),
         fmt::to_string(after.threshold));
}

void Claims::full_collection_keeps_order(const Observation& after, ObjectId fresh) const {
  const auto position = [](Space space, std::uint64_t rank) {
    return std::tuple(space != Space::old, space, rank);
  };
  std::vector<Placement> slid = after.objects;
  std::erase_if(slid,
                [&](const Placement& each) { return each.id == null_object || each.id == fresh; });
  std::ranges::stable_sort(slid, {},
                           [&](const Placement& each) { return position(each.space, 0); });
  const auto was = [&](const Placement& each) {
    return position(places_[each.id].space, places_[each.id].rank);
  };
  const auto stray = std::ranges::is_sorted_until(slid, {}, was);
  if (stray == slid.end()) return;
  breach(Rule::full_collection, graph_.describe(stray->id),
         "before " + graph_.describe(std::prev(stray)->id), "after it");
}

}  // namespace tenure

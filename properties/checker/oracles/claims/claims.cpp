// What the collector has done so far, which the claims in the other files share.
#include "tenure/properties/checker/oracles/claims/claims.hpp"

#include <algorithm>

#include "tenure/scenario/input_error.hpp"

namespace tenure {

Claims::Claims(Scene& scene)
    : Oracle(scene, Check::policy,
             !scene.profile.has_regions() &&
                 (scene.config.collector != Collector::parallel || !scene.profile.follows_model())),
      claims_(scene.profile.claims & scene.options.claims.value_or(~0U)) {}

void Claims::started() {
  if (scene_.config.collector == Collector::parallel) {
    throw InputError(
        "a subject can claim Parallel's policy only as a whole: single claims are Serial's");
  }
  const tenure_usage& start = scene_.usage;
  std::ranges::copy(start.capacity_bytes, capacity_.values.begin());
  std::ranges::copy(start.used_bytes, before_.used.values.begin());
  before_.threshold = claimed(TENURE_DYNAMIC_AGE) ? tuning_.max_threshold : start.threshold;
  for (const Bytes promoted : scene_.settings.history) sample(promoted);
}

void Claims::looked(const Look& /*look*/) {
  AgeBytes& bytes = bytes_by_age_.emplace_back();
  for (const tenure_object& object : scene_.inspector.objects()) {
    if (object.space == TENURE_FROM) bytes.at(object.age) += object.size_bytes;
  }
}

void Claims::ended(const Ending& ending) {
  try {
    check(ending.step, ending.minor_collections);
  } catch (Breach& breach) {
    breach_of_policy(std::move(breach.violation));
  }
  bytes_by_age_.clear();
}

std::string Claims::outcome_of(const Observation& seen) {
  return fmt::format("{}{}", seen.placed ? name_of(*seen.placed) : "out of memory",
                     seen.collected ? ", after a collection" : ", with no collection");
}

void Claims::check(const Step& step, std::uint64_t minor_collections) {
  const Observation& after = step.seen;
  if (!asks_heap(step.op) && !after.collected && after.used == before_.used) return;
  places_.resize(graph_.slots());
  // A TLAB takes an object before any of these rules is asked, and only the model knows its room.
  const bool may_be_in_tlab = tuning_.use_tlab && after.placed == Space::eden && !after.collected;
  if (step.op == Op::allocate && !may_be_in_tlab) {
    if (claimed(TENURE_PRETENURE)) only_large_objects_are_pretenured(step);
    if (claimed(TENURE_EDEN_FIRST)) objects_go_to_eden_first(step);
    if (claimed(TENURE_SLIDING_OLD) && after.out_of_memory) memory_runs_out_only_when_full(step);
  }

  const std::uint64_t fulls = after.full_collections - before_.full_collections;
  // Beside a full collection, a JVM counts a minor one that it refused, and not one that failed.
  const bool is_counted = fulls == 0 || !profile_.has(TENURE_IS_JVM);
  if (after.collected && is_counted) minor_runs_only_under_guarantee(step, minor_collections > 0);
  if (step.reports) {
    for (std::size_t i = 0; i < step.reports->size(); ++i) {
      collected((*step.reports)[i].kind, (*step.reports)[i].seen, bytes_by_age_[i], step);
    }
  } else if (minor_collections + fulls == 1 && is_counted) {
    Observation without_fresh = after;
    if (after.placed) without_fresh.used[*after.placed] -= graph_[step.fresh].size;
    std::erase_if(without_fresh.objects,
                  [&](const Placement& object) { return after.placed && object.id == step.fresh; });
    collected(fulls == 0 ? Collection::minor : Collection::full, without_fresh, bytes_by_age_[0],
              step);
  } else if (after.collected) {
    // What lay between the collections of this step is hidden.
    average_.known = false;
    if (rules_.flow != Flow::simple) tight_.reset();
    remember(after);
  }

  before_.used = after.used;
  if (!tuning_.use_tlab) ++ranks_;  // an object in a TLAB may lie below an earlier one
  if (after.placed) places_[step.fresh] = {.space = *after.placed, .rank = ranks_};
}

void Claims::collected(Collection kind, const Observation& after, const AgeBytes& survivors,
                       const Step& step) {
  const Bytes old_growth =
      std::max(after.used[Space::old], before_.used[Space::old]) - before_.used[Space::old];
  if (kind == Collection::minor) {
    if (claimed(TENURE_AGE_THRESHOLD)) survivors_age_or_are_promoted(after);
    if (claimed(TENURE_DYNAMIC_AGE)) threshold_follows_survivor_ages(after, survivors);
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

}  // namespace tenure

#include "tenure/properties/checker/oracles/g1_claims.hpp"

#include <numeric>

#include "tenure/properties/checker/reasons.hpp"

namespace tenure {
namespace {

std::uint64_t free_regions_in(const tenure_usage& usage) {
  const Bytes used = std::reduce(std::begin(usage.used_bytes), std::end(usage.used_bytes));
  return (usage.capacity_bytes[TENURE_EDEN] - used) / usage.region_bytes;
}

g1::Places place_of(const tenure_object& object) {
  return g1::Places::only(static_cast<Space>(object.space), object.age);
}

std::string in_words(const tenure_object& object) {
  return fmt::format("{} at age {}", name_of(static_cast<Space>(object.space)), object.age);
}

}  // namespace

void G1Claims::started() {
  settings_ = scene_.settings;
  settings_.policy = profile_.held_to(settings_.policy);
  regions_ = g1::regions_of(settings_, trace_);
  if (scene_.usage.region_bytes != regions_.size) {
    breach(Rule::sizing, "the size of a region", fmt::to_string(regions_.size),
           fmt::to_string(scene_.usage.region_bytes));
  }
  free_regions_ = free_regions_in(scene_.usage);
}

void G1Claims::beginning(const Statement& statement) {
  const ObjectId stored = g1::refers(statement.op) ? graph_.value(statement.source) : null_object;
  if (stored != null_object) reclaimable_.erase(places_[stored].address);
}

void G1Claims::born(ObjectId id, tenure_ref /*ref*/, const tenure_object* place) {
  places_.resize(graph_.slots());
  places_[id] = *place;
  const Decision rule = is_humongous(regions_, id, graph_[id].size);
  const bool humongous = trace_.ask(rule);
  const bool starts_region = place->address % regions_.size == 0;
  if (place->age == 0 &&
      (humongous ? place->space == TENURE_OLD && starts_region : place->space == TENURE_EDEN)) {
    return;
  }
  throw Breach{
      {Rule::humongous,
       "the new " + graph_.describe(id),
       humongous ? "old at age 0, at the bottom of a region" : "eden at age 0",
       fmt::format("{}, {} bytes into a region", in_words(*place), place->address % regions_.size),
       {to_string(rule)}}};
}

void G1Claims::ended(const Ending& ending) {
  const ObjectId fresh = ending.step.seen.placed ? ending.step.fresh : null_object;
  if (ending.step.seen.collected) {
    check_humongous_regions();
    const g1::YoungCollection young = check_threshold(ending);
    const std::vector<tenure_object>& objects = scene_.inspector.objects();
    g1::AgeTable survivors{};
    std::map<std::uint64_t, std::string> still_reclaimable;
    for (std::size_t i = 0; i < objects.size(); ++i) {
      const ObjectId id = scene_.inspector.ids()[i];
      if (objects[i].space == TENURE_FROM) survivors.at(objects[i].age) += objects[i].size_bytes;
      if (id == null_object) check_garbage(objects[i], ending);
      if (id == null_object || id == fresh) continue;
      check_move(id, objects[i], young, ending);
      if (is_humongous(regions_, id, objects[i].size_bytes))
        still_reclaimable.insert(reclaimable_.extract(objects[i].address));
    }
    const bool is_full = ending.full_collections != 0;
    for (std::size_t freed = reclaimable_.size(); freed != 0 && !is_full; --freed)
      trace_.note(Outcome::reclaimed_eagerly);
    reclaimable_ = is_full ? decltype(reclaimable_){} : std::move(still_reclaimable);
    if (ending.minor_collections != 0) copied_ = is_full ? std::nullopt : std::optional(survivors);
  }
  if (fresh != null_object && places_[fresh].space == TENURE_OLD) {
    reclaimable_.erase(places_[fresh].address);  // marking has freed what was there
    if (g1::is_reclaimed_eagerly(graph_[fresh].shape, false, false))
      reclaimable_[places_[fresh].address] = graph_.describe(fresh);
  }
  free_regions_ = free_regions_in(scene_.usage);
}

// No other object starts in them. The snapshot is in order of space, and then of address.
void G1Claims::check_humongous_regions() const {
  std::map<std::uint64_t, std::uint64_t> starts_by_end;
  const std::vector<tenure_object>& objects = scene_.inspector.objects();
  for (const tenure_object& object : objects) {
    if (!is_humongous(regions_, null_object, object.size_bytes)) continue;
    const std::uint64_t end = round_up(object.address + object.size_bytes, regions_.size);
    starts_by_end[end] = object.address;
  }
  for (const tenure_object& object : objects) {
    const auto next = starts_by_end.upper_bound(object.address);
    if (next == starts_by_end.end() || object.address == next->second ||
        object.address < round_down(next->second, regions_.size)) {
      continue;
    }
    breach(Rule::humongous, fmt::format("an object of {} bytes", object.size_bytes),
           "in no region of a humongous object", "in one");
  }
}

// Returns what is known of the step's young collections. The subject shows only its last.
g1::YoungCollection G1Claims::check_threshold(const Ending& ending) {
  const tenure_usage& usage = scene_.usage;
  const Bytes capacity = usage.capacity_bytes[TENURE_TO];
  const std::uint32_t most = settings_.tuning.max_threshold;
  g1::YoungCollection young{{0, most}, true, true};
  if (ending.minor_collections == 0) return young;
  if (ending.minor_collections > 1 || !copied_) {
    plan_.excuse(Check::age_tables);
  } else if (const std::uint32_t expected = g1::threshold(settings_, capacity, *copied_, trace_);
             expected == usage.threshold) {
    trace_.note(expected < most ? Outcome::threshold_lowered : Outcome::threshold_at_max);
  } else {
    throw Breach{
        {Rule::dynamic_age,
         "the threshold of this young collection",
         fmt::to_string(expected),
         fmt::to_string(usage.threshold),
         {fmt::format(
             "survivors may take {} bytes, and the collection before copied, by age from 1: {}",
             capacity, fmt::join(std::span(*copied_).subspan(1), " "))}}};
  }
  if (ending.minor_collections == 1) young.threshold = {usage.threshold, usage.threshold};

  // Copies fill at least half of each region, but for the last of each thread and kind, and the
  // JVM's own objects may be among them.
  constexpr std::uint64_t spare_regions = 6;
  Bytes movable = 0;
  for (const tenure_object& object : scene_.inspector.objects())
    movable += is_humongous(regions_, null_object, object.size_bytes) ? 0 : object.size_bytes;
  const bool is_alone = ending.minor_collections + ending.full_collections == 1;
  young.may_fail = !is_alone || free_regions_ <= regions_.to_hold(2 * movable) + spare_regions;
  young.may_overflow = usage.used_bytes[TENURE_FROM] >= capacity;
  if (young.may_fail) plan_.excuse(Check::evacuation);
  return young;
}

void G1Claims::check_move(ObjectId id, const tenure_object& now, const g1::YoungCollection& young,
                          const Ending& ending) {
  const tenure_object was = std::exchange(places_[id], now);
  g1::Places allowed = place_of(was);
  for (std::uint64_t nth = 0; nth < ending.minor_collections; ++nth)
    allowed = after_young(allowed, young);
  const bool is_full = ending.full_collections != 0;
  if (is_full) {
    const bool may_stay = now.address == was.address || ending.minor_collections != 0;
    allowed = after_full(settings_.policy, allowed, graph_[id], may_stay);
  }
  if (!allowed.allows(static_cast<Space>(now.space), now.age)) {
    breach(is_full ? Rule::old_after_full : Rule::age_threshold,
           fmt::format(
               "{}, which was in {}{}", graph_.describe(id), in_words(was),
               is_full ? "" : fmt::format(", under a threshold of {}", scene_.usage.threshold)),
           to_string(allowed), in_words(now));
  }
  const bool has_left =
      now.address % regions_.size != 0 || (!is_full && now.address != was.address);
  if (has_left && is_humongous(regions_, id, now.size_bytes)) {
    breach(Rule::humongous, graph_.describe(id),
           is_full ? "at the bottom of a region" : "where it was", "moved");
  }
  if (ending.minor_collections + ending.full_collections == 1)
    count_move(graph_[id], was, now, ending);
}

void G1Claims::count_move(const Object& object, const tenure_object& was, const tenure_object& now,
                          const Ending& ending) {
  using enum Outcome;
  const bool was_young = was.space != TENURE_OLD;
  if (ending.full_collections != 0) {
    if (was_young) trace_.note(moved_to_old);
    if (was.age != 0 && now.age == 0) trace_.note(age_reset);
    if (was.age != 0 && (object.hashed || object.locks != 0)) trace_.note(age_preserved);
  } else if (was_young) {
    const bool may_stay_young =
        trace_.ask({Question::below_threshold, was.age, Relation::below, scene_.usage.threshold});
    const Outcome promotion = may_stay_young ? promoted_by_overflow : promoted_by_age;
    trace_.note(now.space == TENURE_FROM     ? copied
                : now.address == was.address ? stranded
                                             : promotion);
  }
}

void G1Claims::check_garbage(const tenure_object& object, const Ending& ending) const {
  if (ending.full_collections != 0) {
    breach(Rule::no_garbage_after_full, fmt::format("a dead object of {} bytes", object.size_bytes),
           "freed", "in " + in_words(object));
  }
  const auto dead = reclaimable_.find(object.address);
  if (dead != reclaimable_.end() && is_humongous(regions_, null_object, object.size_bytes))
    breach(Rule::eager_reclaim, "the dead " + dead->second, "freed", "still there");
}

}  // namespace tenure

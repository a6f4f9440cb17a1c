#include "tenure/model/g1/forecast.hpp"

#include <algorithm>

namespace tenure::g1 {
namespace {

// The most that a JVM has of its own: two regions of archived objects, and when `main` starts two
// of Eden, where up to 1M is in use. A scenario starts with that in old.
constexpr std::uint64_t archive_regions = 2;
constexpr std::uint64_t own_eden_regions = 2;
constexpr Bytes own_live_bytes = mib;

constexpr std::uint64_t reserve_percent = 10;  // G1ReservePercent, which Eden leaves free

std::uint64_t less_or_0(std::uint64_t from, std::uint64_t amount) {
  return from - std::min(from, amount);
}

}  // namespace

Forecast::Forecast(const Settings& settings, const Graph& graph, bool after_start_up)
    : settings_(settings),
      graph_(graph),
      held_(graph.roots().size()),
      young_{{settings.tuning.max_threshold, settings.tuning.max_threshold}},
      start_up_in_eden_(after_start_up ? own_eden_regions * regions_.size : 0),
      lasting_(after_start_up ? own_live_bytes : 0),
      promoted_(settings.resident + own_live_bytes - lasting_) {}

bool Forecast::take(const Statement& statement, ObjectId fresh) {
  pause_ = Pause::none;
  lives_.resize(graph_.slots());
  const Op op = statement.op;
  if (op == Op::allocate) return allocate(fresh);
  if (op == Op::gc_full) collect_in_full();
  if (op == Op::gc_minor) {
    pause_ = Pause::young_on_request;
    may_collect();
    now_.other_pauses = {now_.other_pauses.least + 1, now_.other_pauses.most + 1};
    emptied_ = now_;
  }
  if (refers(op)) lives_[graph_.value(statement.source)].was_referred_to = true;
  return true;
}

void Forecast::hold(Variable variable, ObjectId id) {
  const ObjectId earlier = variable != no_variable ? std::exchange(held_[variable], id) : id;
  ++lives_[id].holders;
  --lives_[earlier].holders;
  reckon(id);
  reckon(earlier);
}

// A dead object in old keeps what it refers to, so an object that was ever stored may last.
void Forecast::reckon(ObjectId id) {
  Life& life = lives_[id];
  const bool may_live = life.holders != 0 || life.was_referred_to;
  if (!may_live) life.death = now_;
  const bool lasts = may_live && life.places.young.any();
  if (std::exchange(life.is_lasting, lasts) == lasts) return;
  const Bytes size = graph_[id].size;
  lasting_ = lasts ? lasting_ + size : lasting_ - size;
  if (!lasts && places_of(id).old.any()) promoted_ += size;
}

bool Forecast::allocate(ObjectId fresh) {
  const Bytes size = graph_[fresh].size;
  const bool humongous = static_cast<bool>(is_humongous(regions_, fresh, size));
  humongous ? allocate_humongous(size) : allocate_in_eden(size);
  const bool runs_out = is_sure_to_run_out(size);
  young_.may_fail |= runs_out;
  if (young_.may_fail) {
    if (runs_out || pause_ < Pause::short_of_regions)
      pause_ = runs_out ? Pause::out_of_memory : Pause::short_of_regions;
    now_.other_pauses.most += max_age + 1;  // as good as any number
  }
  lives_[fresh] = {now_};
  if (!runs_out) lives_[fresh].places = Places::only(humongous ? Space::old : Space::eden, 0);
  return !runs_out;
}

void Forecast::allocate_in_eden(Bytes size) {
  const Bytes capacity = regions_.young.most * regions_.size;
  const Bytes before = now_.allocated - emptied_.allocated;
  now_.allocated += size;
  largest_in_eden_ = std::max(largest_in_eden_, size);
  may_collect();
  if (start_up_in_eden_ + before + size <= least_eden()) return;
  ++now_.chances;
  const bool has_filled = before <= capacity && before + size > capacity;
  eden_has_filled_ |= has_filled;
  pause_ = has_filled ? Pause::eden_has_filled : Pause::eden_may_be_full;
}

void Forecast::allocate_humongous(Bytes size) {
  const bool is_first_pause = young_collections({}, now_).most == 0;
  // Until some collection has run, every humongous object is still there.
  const Decision at_least = starts_marking(settings_, regions_, humongous_regions_, size);
  const bool must = at_least && now_.fulls == 0 && !std::exchange(marking_has_started_, true);
  occupancy_ = must ? at_least : starts_marking(settings_, regions_, most_old_regions(), size);
  marking_may_have_started_ |= static_cast<bool>(occupancy_);
  may_collect();
  humongous_regions_ += regions_.to_hold(size);
  young_.may_fail |= most_old_regions() + most_eden_regions() > regions_.count;
  if (!marking_may_have_started_) return;
  ++now_.other_pauses.most;
  pause_ = must ? Pause::marking_has_started : Pause::marking_may_start;
  if (!must || !is_first_pause) return;
  pause_ = Pause::marking_starts;
  ++now_.other_pauses.least;
  emptied_ = now_;
}

void Forecast::collect_in_full() {
  pause_ = Pause::full_on_request;
  promoted_ = settings_.resident + own_live_bytes;
  const Marks live = graph_.reachable();
  for (ObjectId id{1}; id < graph_.limit(); ++id) {
    Life& life = lives_[id];
    if (live[id] == 0) {
      life.death = life.death.value_or(now_);
      continue;
    }
    life.places = after_full(settings_.policy, places_of(id), graph_[id], true);
    life.since = now_;
    life.survived_full = true;
    life.is_lasting = false;
    if (!is_humongous(regions_, id, graph_[id].size)) promoted_ += graph_[id].size;
  }
  // From JDK 17 a region is not compacted unless MarkSweepDeadRatio of it is dead.
  const Bytes dead_percent = settings_.policy.jdk >= 17 ? settings_.tuning.dead_wood_percent : 0;
  promoted_ = promoted_ * 100 / std::max<Bytes>(100 - dead_percent, 1);
  lasting_ = start_up_in_eden_ = 0;
  ++now_.fulls;
  emptied_ = now_;
}

// Widens what is known of young collections by one that would run now.
void Forecast::may_collect() {
  const std::uint64_t reserve = round_up(regions_.count * reserve_percent, 100) / 100;
  const std::uint64_t free = less_or_0(regions_.count, most_old_regions());
  young_.may_fail |= free < most_eden_regions() + regions_for(lasting_);
  // JDK 17 alone also collects as soon as the free regions might not hold a copy of Eden.
  const std::uint64_t share = settings_.policy.jdk == 17 ? 2 : 1;
  least_young_ = std::clamp(less_or_0(free, reserve) / share, 1UL, least_young_);

  const Bytes capacity = survivor_regions(settings_, least_young_) * regions_.size;
  const std::uint32_t lowest = threshold(settings_, capacity, {0, lasting_}, trace_);
  young_.threshold.least = std::min<std::uint64_t>(young_.threshold.least, lowest);
  // Each thread copies into buffers of its own, and their gaps have taken over a third.
  young_.may_overflow |= lasting_ > capacity / 2;
}

// The graph is walked only when what has been allocated since the last walk could fill the heap.
bool Forecast::is_sure_to_run_out(Bytes size) {
  const Bytes heap = regions_.count * regions_.size;
  if (live_ + footprint_of(size) > heap) {
    live_ = settings_.resident;
    for (const ObjectId id : graph_.list_reachable()) live_ += footprint_of(graph_[id].size);
    if (live_ + footprint_of(size) > heap) return true;
  }
  live_ += footprint_of(size);
  return false;
}

Bytes Forecast::footprint_of(Bytes size) const {
  return is_humongous(regions_, null_object, size) ? round_up(size, regions_.size) : size;
}

// An object that misses a region leaves its end unused, and a TLAB may hold half of one in hand.
Bytes Forecast::least_eden() const {
  const std::uint64_t survivors = survivor_regions(settings_, least_young_);
  const Bytes usable = regions_.size - std::max(largest_in_eden_, regions_.size / 16);
  return std::max(less_or_0(less_or_0(least_young_, survivors) * usable, regions_.size / 2),
                  regions_.size / 4);
}

std::uint64_t Forecast::regions_for(Bytes bytes) const {
  return bytes == 0 ? 0
                    : 1 + bytes / (regions_.size - std::max(largest_in_eden_, regions_.size / 8));
}

std::uint64_t Forecast::most_eden_regions() const {
  return std::min(regions_.young.most, regions_for(now_.allocated - emptied_.allocated) +
                                           regions_.to_hold(start_up_in_eden_));
}

std::uint64_t Forecast::most_old_regions() const {
  const bool may_have_promoted = young_collections({}, now_).most != 0;
  return archive_regions + humongous_regions_ +
         regions_for(promoted_ + (may_have_promoted ? lasting_ : 0));
}

Range Forecast::young_collections(const Clock& from, const Clock& to) const {
  const Bytes allocated = to.allocated - from.allocated;
  const std::uint64_t for_eden = std::min(to.chances - from.chances, 1 + allocated / least_eden());
  return {std::max(to.other_pauses.least - from.other_pauses.least,
                   less_or_0(allocated, 1) / (regions_.young.most * regions_.size)),
          to.other_pauses.most - from.other_pauses.most + for_eden};
}

Collections Forecast::collections() const {
  const std::uint64_t unasked = eden_has_filled_ || marking_has_started_ ? 1 : 0;
  return {{std::max(now_.other_pauses.least, unasked), young_collections({}, now_).most},
          now_.fulls,
          young_.may_fail};
}

Range Forecast::young_collections_of(ObjectId id) const {
  return young_collections(lives_[id].since, lives_[id].death.value_or(now_));
}

Places Forecast::places_of(ObjectId id) const {
  const Range count = young_collections_of(id);
  Places places;
  Places reached = lives_[id].places;
  for (std::uint64_t nth = 0; nth < count.most; ++nth) {
    if (nth >= count.least) places |= reached;
    const Places next = after_young(reached, young_);
    if (std::exchange(reached, next) == next) break;
  }
  return places |= reached;
}

Fate Forecast::fate_of(ObjectId id, bool is_reachable) const {
  const Life& life = lives_[id];
  if (life.places.ages().none()) return Fate::never_made;
  if (is_reachable) return Fate::alive;
  if (life.death && life.death->fulls != now_.fulls) return Fate::freed;
  const Range since = young_collections(life.death.value_or(life.since), now_);
  const bool humongous = static_cast<bool>(is_humongous(regions_, id, graph_[id].size));
  const bool goes_at_once = humongous ? is_reclaimed_eagerly(id) : places_of(id).old.none();
  if (life.death && goes_at_once && since.least != 0) return Fate::freed;
  const bool marking_may_free = marking_may_have_started_ && places_of(id).old.any();
  return since.most != 0 || marking_may_free ? Fate::perhaps_freed : Fate::garbage;
}

bool Forecast::is_reclaimed_eagerly(ObjectId id) const {
  const Life& life = lives_[id];
  const bool may_have_survived_full = young_.may_fail && young_collections_of(id).most != 0;
  return g1::is_reclaimed_eagerly(graph_[id].shape, life.was_referred_to,
                                  life.survived_full || may_have_survived_full);
}

}  // namespace tenure::g1

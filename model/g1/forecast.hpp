// Follows a program under G1 with no JVM. It keeps bounds on the collections that may have run, and
// reads off the rules every place that an object may then be in.
#pragma once

#include "tenure/model/g1/rules.hpp"

namespace tenure::g1 {

// Whether G1 collects in a step, and why.
enum class Pause : std::uint8_t {
  none,
  eden_may_be_full,
  marking_may_start,
  short_of_regions,  // then any collection may run, and more than one
  // These are certain. The first two have collected in this step or in an earlier one.
  eden_has_filled,
  marking_has_started,
  marking_starts,
  out_of_memory,
  young_on_request,
  full_on_request,
};

enum class Fate : std::uint8_t { alive, garbage, perhaps_freed, freed, never_made };

// How many collections have run. `most` means nothing once the heap has been short of regions.
struct Collections {
  Range young;
  std::uint64_t full = 0;  // that were asked for
  bool were_regions_short = false;
};

class Forecast {
 public:
  // `java` has filled a little of Eden before `main`, and a scenario starts with none of it filled.
  Forecast(const Settings& settings, const Graph& graph, bool after_start_up);

  // Before the graph has the statement's effect. Returns false if memory is sure to run out.
  bool take(const Statement& statement, ObjectId fresh);
  // A variable now holds this object. With no variable, a new object is garbage at once.
  void hold(Variable variable, ObjectId id);

  // Of the last step.
  [[nodiscard]] Pause pause() const { return pause_; }
  [[nodiscard]] const Decision& occupancy() const { return occupancy_; }  // for marking

  [[nodiscard]] const Regions& regions() const { return regions_; }
  [[nodiscard]] Collections collections() const;
  [[nodiscard]] const YoungCollection& young_collection() const { return young_; }

  // Of an object as it is now, or as it was when it died.
  [[nodiscard]] Places places_of(ObjectId id) const;
  [[nodiscard]] Fate fate_of(ObjectId id, bool is_reachable) const;
  [[nodiscard]] Range young_collections_of(ObjectId id) const;
  [[nodiscard]] bool is_known_dead(ObjectId id) const { return lives_[id].death.has_value(); }
  [[nodiscard]] bool has_survived_full(ObjectId id) const { return lives_[id].survived_full; }
  [[nodiscard]] bool is_reclaimed_eagerly(ObjectId id) const;

 private:
  // Each only grows, so two readings bound the young collections between them.
  struct Clock {
    Bytes allocated = 0;        // in Eden
    std::uint64_t chances = 0;  // allocations that may have found Eden full
    Range other_pauses;
    std::uint64_t fulls = 0;
  };
  struct Life {
    Clock since;  // its birth, or the last full collection
    Places places;
    std::optional<Clock> death;  // unknown until a full collection, if it was referred to
    std::uint64_t holders = 0;   // variables
    bool was_referred_to = false;
    bool survived_full = false;
    bool is_lasting = false;  // it counts in lasting_
  };

  bool allocate(ObjectId fresh);
  void allocate_in_eden(Bytes size);
  void allocate_humongous(Bytes size);
  void collect_in_full();
  void may_collect();
  void reckon(ObjectId id);
  bool is_sure_to_run_out(Bytes size);
  [[nodiscard]] Bytes footprint_of(Bytes size) const;
  [[nodiscard]] Bytes least_eden() const;
  [[nodiscard]] std::uint64_t regions_for(Bytes bytes) const;
  [[nodiscard]] std::uint64_t most_eden_regions() const;
  [[nodiscard]] std::uint64_t most_old_regions() const;
  [[nodiscard]] Range young_collections(const Clock& from, const Clock& to) const;

  const Settings& settings_;
  const Graph& graph_;
  Trace trace_{.wanted = false};
  const Regions regions_ = regions_of(settings_, trace_);

  Pause pause_ = Pause::none;
  Decision occupancy_{};
  Clock now_;
  Clock emptied_;  // when Eden last was, for certain
  By<ObjectId, Life> lives_;
  By<Variable, ObjectId> held_;

  // The worst that any young collection so far may have met with.
  YoungCollection young_;
  std::uint64_t least_young_ = regions_.young.least;
  Bytes largest_in_eden_ = 0;
  bool eden_has_filled_ = false;
  bool marking_may_have_started_ = false;
  bool marking_has_started_ = false;

  // Upper bounds.
  Bytes start_up_in_eden_ = 0;
  Bytes lasting_ = 0;  // young bytes that a collection may find in use
  Bytes promoted_;     // the other bytes in old regions
  Bytes live_ = 0;
  std::uint64_t humongous_regions_ = 0;  // ever taken, since those that are freed leave gaps
};

}  // namespace tenure::g1

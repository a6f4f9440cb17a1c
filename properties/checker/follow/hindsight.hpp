// What the heap at the end of a step says about the collections that it did not show.
#pragma once

#include <vector>

#include "tenure/model/serial/rules.hpp"
#include "tenure/properties/checker/follow/replay.hpp"

namespace tenure::following {

using namespace serial;

// Of a step that ran a full collection. The observation may be wrong in any way.
struct Hindsight : Situation {
  explicit Hindsight(const Situation& situation);

  // The survivors as the full collection met them, and then those that it freed.
  [[nodiscard]] std::vector<Cell> likeliest_order(const Heap& before) const;
  // The age that a full collection leaves this cell, with a lazy unlock taken as it was seen.
  [[nodiscard]] std::uint32_t age_after_full(const Cell& cell) const;
  [[nodiscard]] std::uint64_t full_collections_since(const Heap& before) const {
    return step.seen.full_collections - before.full_collections;
  }
  // Whether a minor collection that succeeds leaves the step only the full one of last resort.
  [[nodiscard]] bool success_leaves_last_resort() const {
    return step.op == Op::allocate && config.rules.flow == Flow::direct;
  }

  Request request;
  Marks live;
  By<ObjectId, std::size_t> rank;  // in sliding order
  By<ObjectId, std::uint32_t> age;
  Bytes dead_wood = 0;  // the bytes used in old that no object accounts for
};

// What the step's first full collection can leave as dead wood. It keeps runs of dead objects from
// the bottom of old while its budget lasts: first those that were there before the step, and then
// those that a hidden minor collection promoted.
struct DeadWoodOutlook {
  DeadWoodOutlook(const Hindsight& hindsight, const Candidate& before, bool last_resort);

  [[nodiscard]] bool reaches_promoted() const { return budget != 0 && dead <= budget; }
  // Given the bytes of dead survivors that were promoted.
  [[nodiscard]] ByteRange left(ByteRange dead_promoted) const;
  [[nodiscard]] bool may_leave(Bytes wood, ByteRange dead_promoted) const;

  Bytes budget;
  bool places_in_doubt;
  Bytes dead = 0;     // in old before the step
  Bytes kept = 0;     // of that, if nothing dead is promoted
  Bytes top_run = 0;  // of that, the run that a promoted object can lengthen
};

}  // namespace tenure::following

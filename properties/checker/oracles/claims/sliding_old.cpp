// TENURE_SLIDING_OLD
#include <algorithm>

#include "tenure/properties/checker/oracles/claims/claims.hpp"

namespace tenure {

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

void Claims::full_collection_keeps_order(const Observation& after, ObjectId fresh) const {
  const auto was = [&](ObjectId id) {
    return std::tuple(places_[id].space != Space::old, places_[id].space, places_[id].rank);
  };
  // Old comes last in an observation, and first in the order of sliding.
  ObjectId last = null_object;
  for (const bool in_old : {true, false}) {
    for (const Placement& each : after.objects) {
      if ((each.space == Space::old) != in_old || each.id == null_object || each.id == fresh)
        continue;
      if (last != null_object && was(each.id) < was(last))
        breach(Rule::full_collection, graph_.describe(each.id), "before " + graph_.describe(last),
               "after it");
      last = each.id;
    }
  }
}

}  // namespace tenure

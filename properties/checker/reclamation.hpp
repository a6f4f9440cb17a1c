// Garbage does go. The bounds are wide, since a collector may fragment, round up, and guess at
// pointers: only one that keeps a share of all that it ever allocated can pass them.
#pragma once

#include <span>

#include "tenure/properties/profile.hpp"

namespace tenure {

// Every check throws Breach.
class Reclamation {
 public:
  Reclamation(const Graph& graph, const Capacities& capacities, const tenure_usage& start)
      : graph_(graph), capacities_(capacities), first_footprint_(start.footprint_bytes) {}

  void allocated(Shape shape);
  void saw_live(std::span<const ObjectId> live);

  // Both go by the last live set.
  void check_footprint(const tenure_usage& usage) const;  // after a full collection
  void check_out_of_memory(ObjectId refused, const tenure_usage& usage) const;

 private:
  const Graph& graph_;
  Capacities capacities_;
  Bytes first_footprint_;
  Bytes allocated_ = 0;
  Bytes since_live_ = 0;  // allocated since the last live set was seen
  Bytes live_ = 0;
  Bytes peak_ = 0;
  std::size_t live_objects_ = 0;
  std::uint32_t most_refs_ = 0;  // of any object that it allocated
  std::uint32_t most_bytes_ = 0;
};

}  // namespace tenure

#include "tenure/properties/checker/reclamation.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tenure/properties/checker/breach.hpp"

namespace tenure {
namespace {

// As large as any runtime makes it: tagged 16-byte references, and a long header.
Bytes generous_size(Shape shape) { return 64 + Bytes{shape.refs} * 16 + shape.bytes; }

}  // namespace

void Reclamation::allocated(Shape shape) {
  allocated_ += Bytes{shape.refs} * 4 + shape.bytes;
  since_live_ += generous_size(shape);
  peak_ = std::max(peak_, live_ + since_live_);
}

void Reclamation::saw_live(std::span<const ObjectId> live) {
  live_ = since_live_ = largest_live_ = 0;
  live_objects_ = live.size();
  for (const ObjectId id : live) {
    live_ += generous_size(graph_[id].shape);
    largest_live_ = std::max(largest_live_, generous_size(graph_[id].shape));
  }
}

void Reclamation::check_footprint(const tenure_usage& usage) const {
  const Bytes bound =
      first_footprint_ + std::max(capacities_.total() + 4 * mib + 16 * peak_, allocated_ / 8);
  if (usage.footprint_bytes <= bound) return;
  breach(Rule::bounded_heap,
         fmt::format("the footprint, with {} bytes allocated and never over {} live", allocated_,
                     peak_),
         fmt::format("at most {}", bound), fmt::to_string(usage.footprint_bytes));
}

// However the live objects are spread, one of the gaps between them is large enough.
void Reclamation::check_out_of_memory(ObjectId refused) const {
  const Bytes largest = std::max({largest_live_, generous_size(graph_[refused].shape), 4 * kib});
  if (largest > capacities_.old / 4 / (live_objects_ + 1)) return;
  breach(Rule::bounded_heap,
         fmt::format("{}, with {} objects live in an old space of {} bytes",
                     graph_.describe(refused), live_objects_, capacities_.old),
         "allocated", "out of memory");
}

}  // namespace tenure

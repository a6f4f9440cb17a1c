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
  most_refs_ = std::max(most_refs_, shape.refs);
  most_bytes_ = std::max(most_bytes_, shape.bytes);
  since_live_ += generous_size(shape);
  peak_ = std::max(peak_, live_ + since_live_);
}

void Reclamation::saw_live(std::span<const ObjectId> live) {
  live_ = since_live_ = 0;
  live_objects_ = live.size();
  for (const ObjectId id : live) live_ += generous_size(graph_[id].shape);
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

// However the live objects are spread, one of the gaps between them is large enough, also for a
// collector that wants room for its whole nursery before it collects.
void Reclamation::check_out_of_memory(ObjectId refused, const tenure_usage& usage) const {
  // A collector may limit the size of an object, so only a shape within one that it took counts.
  const Shape shape = graph_[refused].shape;
  if (shape.refs > most_refs_ || shape.bytes > most_bytes_) return;
  if (shape.refs != 0 && shape.bytes != 0) return;
  // An object may pin a whole page, and a conservative collector may keep one that has died.
  const Bytes largest =
      std::max(generous_size({Kind::instance, most_refs_, most_bytes_}), 16 * kib);
  // Its heap may be smaller than the scenario's.
  const Bytes room = usage.footprint_bytes != 0 ? std::min(usage.footprint_bytes, capacities_.old)
                                                : capacities_.old;
  if (largest + capacities_.eden + capacities_.survivor > room / 4 / (live_objects_ + 1)) return;
  breach(Rule::bounded_heap,
         fmt::format("{}, with {} objects live in {} bytes", graph_.describe(refused),
                     live_objects_, room),
         "allocated", "out of memory");
}

}  // namespace tenure

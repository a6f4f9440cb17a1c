// Hands a step to the policy's collector.
#include "tenure/model/parallel/rules.hpp"
#include "tenure/model/serial/rules.hpp"

namespace tenure {
namespace {

constexpr CollectorRow serial_row{serial::find_room,    serial::pause,    serial::system_gc,
                                  serial::collect_full, serial::latitude, {}};

// In the order of Collector.
constexpr auto collector_rows = std::to_array<CollectorRow>({
    serial_row,
    {parallel::find_room, parallel::pause, parallel::system_gc, parallel::collect_full,
     parallel::latitude, parallel::buffer_size},
    serial_row,  // G1 has no model, and this is a generator's estimate
});

bool tlab_takes(const Run& run, const Cell& object) {
  if (!allocate_in_tlab(run.config, run.heap, object, run.trace)) return false;
  Trace unread{.wanted = false};
  if (serial::pretenure(run.config, object.id, object.size, unread)) {
    run.trace.note(Outcome::pretenuring_ignored, object.id);
  }
  return true;
}

std::optional<Space> allocate(const Run& run, const CollectorRow& collector, ObjectId id) {
  const Cell object{.id = id, .size = run.graph[id].size};
  const bool in_tlab = run.config.tuning.use_tlab && tlab_takes(run, object);
  const std::optional<Space> space = in_tlab ? Space::eden : collector.find_room(run, id);
  if (!space) {
    run.trace.note(Outcome::out_of_memory, id);
    return std::nullopt;
  }
  if (!in_tlab) run.heap.place(*space, object);
  run.heap.tlab.allocated += object.size;
  const Outcome young = space == Space::eden ? Outcome::placed_in_eden : Outcome::placed_in_from;
  run.trace.note(space == Space::old ? Outcome::placed_in_old : young, id);
  return space;
}

}  // namespace

const CollectorRow& collector_of(const Config& config) {
  return collector_rows.at(static_cast<std::size_t>(config.collector));
}

std::optional<Space> advance(const Run& run, Op op, ObjectId fresh) {
  const CollectorRow& collector = collector_of(run.config);
  run.trace.clear();
  if (op == Op::allocate) return allocate(run, collector, fresh);
  if (op == Op::gc_minor) collector.pause(run);
  if (op == Op::gc_full) collector.system_gc(run);
  return std::nullopt;
}

}  // namespace tenure

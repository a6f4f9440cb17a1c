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

std::optional<Space> allocate(const Run& run, const CollectorRow& collector, ObjectId id) {
  const std::optional<Space> space = collector.find_room(run, id);
  if (!space) {
    run.trace.note(Outcome::out_of_memory, id);
    return std::nullopt;
  }
  run.heap.place(*space, {.id = id, .size = run.graph[id].size});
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

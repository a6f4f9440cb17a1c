#include <algorithm>
#include <span>

#include "tenure/model/parallel/rules.hpp"

namespace tenure::parallel {
namespace {

struct LiveCell {
  Cell cell;
  Bytes offset;  // in its space
};

std::vector<LiveCell> live_cells(const Run& run, const Heap& before, Space space,
                                 const Marks& live) {
  std::vector<LiveCell> cells;
  Bytes offset = space == Space::old ? run.config.resident : 0;
  for (const Cell& cell : before.cells[space]) {
    if (live[cell.id] != 0) cells.push_back({cell, offset});
    offset += cell.size;
  }
  return cells;
}

// From JDK 25 a move overwrites the header.
void slide(const Run& run, LiveCell object, Space source, Space destination) {
  if (source != Space::old) {
    run.trace.note(destination == Space::old ? Outcome::moved_to_old : Outcome::left_young,
                   object.cell.id, static_cast<std::uint64_t>(destination));
  }
  const bool moves = destination != source || run.heap.used[destination] != object.offset;
  if (moves && run.config.rules.full_ages == FullAges::reset) reset_age(run, object.cell);
  run.heap.place(destination, object.cell);
}

void leave_dead_wood(const Run& run, Bytes up_to) {
  const Bytes bytes = std::max(up_to, run.heap.used[Space::old]) - run.heap.used[Space::old];
  if (bytes == 0) return;
  run.heap.place(Space::old, {.size = bytes});
  run.trace.note(Outcome::dead_wood_left, null_object, bytes);
}

bool cell_starts_at(const Run& run, const Heap& before, Bytes offset) {
  Bytes start = run.config.resident;
  for (const Cell& cell : before.cells[Space::old]) {
    if (start < offset) start += cell.size;
  }
  return start == offset;
}

void compact_old(const Run& run, const Heap& before, std::span<const LiveCell> objects,
                 Bytes prefix) {
  for (; !objects.empty() && objects.front().offset <= prefix; objects = objects.subspan(1)) {
    leave_dead_wood(run, objects.front().offset);
    slide(run, objects.front(), Space::old, Space::old);
  }
  // A filler takes two words, so a gap of one is widened. JDK 25 ends a gap at any dead object too.
  const Bytes used = run.heap.used[Space::old];
  const bool one_word_short =
      used + word_bytes == prefix ||
      (run.config.jdk > 21 && used < prefix && cell_starts_at(run, before, prefix - word_bytes));
  leave_dead_wood(run, one_word_short ? prefix + word_bytes : prefix);
  for (const LiveCell& object : objects) slide(run, object, Space::old, Space::old);
}

// The objects that move to another space together or not at all. Until JDK 21 they are all that
// start in one region.
std::span<const LiveCell> next_batch(const Config& config, std::span<const LiveCell> objects) {
  if (config.jdk > 21) return objects.first(1);
  const Bytes end = round_up(objects.front().offset + 1, region_size);
  return {objects.begin(), std::ranges::lower_bound(objects, end, {}, &LiveCell::offset)};
}

// Returns the next destination. That is this space, once a batch does not fit the one before.
Space compact_young(const Run& run, std::span<const LiveCell> objects, Space source,
                    Space destination) {
  while (!objects.empty()) {
    const std::span<const LiveCell> batch = next_batch(run.config, objects);
    Bytes bytes = 0;
    for (const LiveCell& object : batch) bytes += object.cell.size;
    const Question question = batch.size() == 1 ? Question::slide_fits : Question::region_fits;
    if (destination != source && !run.trace.ask({question, bytes, Relation::at_most,
                                                 run.free_in(destination), batch[0].cell.id})) {
      destination = source;
    }
    for (const LiveCell& object : batch) slide(run, object, source, destination);
    objects = objects.subspan(batch.size());
  }
  return destination;
}

}  // namespace

void collect_full(const Run& run, Outcome cause) {
  const Config& config = run.config;
  Heap& heap = run.heap;
  retire_tlab(config, heap);
  const Heap before = start_compaction(run, cause);
  const Marks& live = run.witness.live(run.graph);

  const bool requested = cause == Outcome::full_on_request;
  const std::optional<Bytes> prefix = requested || cause == Outcome::full_as_last_resort
                                          ? std::nullopt
                                          : dense_prefix(run, before, live);
  heap.since_thorough = prefix ? heap.since_thorough + 1 : 0;
  compact_old(run, before, live_cells(run, before, Space::old, live), prefix.value_or(0));
  Space destination = Space::old;
  for (const Space source : {Space::eden, Space::from, Space::to}) {
    destination = compact_young(run, live_cells(run, before, source, live), source, destination);
  }

  // The adaptive policy wants to-space empty, so that it can resize it.
  if (config.tuning.adaptive && config.jdk >= 11 && !requested && heap.used[Space::from] == 0) {
    heap.swap_survivor_spaces();
  }
  end_collection(run, Collection::full);
}

}  // namespace tenure::parallel

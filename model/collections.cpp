#include "tenure/model/collections.hpp"

#include <algorithm>
#include <utility>

namespace tenure {
namespace {

void note_those_held_by_old(const Run& run, const std::vector<Cell>& visited) {
  const auto has_refs = [&](const Cell& cell) { return !run.graph[cell.id].refs.empty(); };
  const bool is_read = run.trace.wanted || run.trace.counts != nullptr;
  if (!is_read || visited.empty() || std::ranges::none_of(run.heap.cells[Space::old], has_refs))
    return;
  const Marks& live = run.witness.live(run.graph);
  for (const Cell& cell : visited) {
    if (live[cell.id] == 0) run.trace.note(Outcome::held_by_old, cell.id);
  }
}

void note_copy(const Run& run, const Cell& cell) {
  if (cell.age == max_age) run.trace.note(Outcome::age_saturated, cell.id);
  if (cell.age == max_age - 1) run.trace.note(Outcome::reached_age_15, cell.id);
  run.trace.note(Outcome::copied, cell.id, aged(cell).age);
}

void note_promotion(const Run& run, const Cell& cell) {
  Outcome why = Outcome::promoted_by_overflow;
  if (cell.age >= run.heap.threshold) {
    const bool lowered = run.heap.threshold < run.config.first_threshold();
    why = lowered ? Outcome::promoted_by_dynamic_age : Outcome::promoted_by_age;
  }
  run.trace.note(why, cell.id, cell.age);
}

}  // namespace

std::vector<Cell> survivors(const Graph& graph, const Heap& heap) {
  By<ObjectId, const Cell*> unvisited(graph.slots());
  for (const Space space : {Space::eden, Space::from}) {
    for (const Cell& cell : heap.cells[space]) unvisited[cell.id] = &cell;
  }
  unvisited[null_object] = nullptr;
  std::vector<Cell> visited;
  visited.reserve(heap.cells[Space::eden].size() + heap.cells[Space::from].size());
  const auto visit = [&](ObjectId id) {
    if (unvisited[id] != nullptr) visited.push_back(*std::exchange(unvisited[id], nullptr));
  };
  std::ranges::for_each(graph.roots(), visit);
  std::ranges::for_each(graph.anchors(), visit);
  // Dead old objects count too: a card scan cannot tell them from live ones.
  for (const Cell& cell : heap.cells[Space::old]) graph[cell.id].for_each_target(visit);
  for (std::size_t scanned = 0; scanned < visited.size();) {
    graph[visited[scanned++].id].for_each_target(visit);
  }
  return visited;
}

bool evacuate(const Run& run, const Offer& to_space, const Offer& old) {
  Heap& heap = run.heap;
  ++heap.minor_collections;
  run.trace.note(Outcome::minor_started, null_object, heap.threshold);
  std::vector<Cell> rest = survivors(run.graph, heap);
  run.witness.arrange(rest);
  note_those_held_by_old(run, rest);
  std::erase_if(rest, [&](const Cell& cell) {
    const bool copied = to_space(cell);
    if (copied) note_copy(run, cell);
    return copied;
  });

  run.witness.arrange_promotions(rest);
  const Bytes old_room = run.free_in(Space::old);
  Marks stranded;
  for (const Cell& cell : rest) {
    const bool promoted = old(cell);
    if (promoted) {
      note_promotion(run, cell);
    } else {
      stranded.resize(run.graph.slots());
      stranded[cell.id] = 1;
      run.trace.note(Outcome::stranded, cell.id);
    }
    // Had it been visited first, it would have found room.
    if ((cell.age < heap.threshold && cell.size <= run.config.capacities.survivor) ||
        (!promoted && cell.size <= old_room)) {
      run.trace.note(Outcome::order_matters, cell.id);
    }
  }

  for (const Space space : {Space::eden, Space::from}) {
    if (stranded.empty()) heap.clear(space);
    for (Cell& cell : heap.cells[space]) {
      if (stranded[cell.id] == 0) cell = {.size = cell.size};
    }
  }
  return stranded.empty();
}

Heap start_compaction(const Run& run, Outcome cause) {
  Heap& heap = run.heap;
  ++heap.full_collections;
  run.trace.note(cause);
  Heap before = heap;
  for (const Space space : all_spaces) heap.clear(space);
  heap.used[Space::old] = run.config.resident;
  return before;
}

void end_collection(const Run& run, Collection kind) {
  run.trace.used_after.push_back(run.heap.used);
  run.witness.collected(kind, run.heap);
}

// Only a header with a hash or a lock is saved first.
void reset_age(const Run& run, Cell& cell) {
  if (cell.age == 0) return;
  const Object& object = run.graph[cell.id];
  const bool saved = object.hashed || object.locks > 0 ||
                     (object.times_locked > 0 && run.witness.still_locked(cell.id));
  run.trace.note(saved ? Outcome::age_preserved : Outcome::age_reset, cell.id, cell.age);
  if (!saved) cell.age = 0;
}

}  // namespace tenure

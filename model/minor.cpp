#include <algorithm>
#include <utility>

#include "tenure/model/collections.hpp"
#include "tenure/model/rules.hpp"

namespace tenure {
namespace {

void copy_to_survivor_space(const Run& run, Cell cell, AgeTable& copied) {
  if (cell.age == max_age) run.trace.note(Outcome::age_saturated, cell.id);
  if (cell.age == max_age - 1) run.trace.note(Outcome::reached_age_15, cell.id);
  cell.age = std::min(cell.age + 1, max_age);
  copied[cell.age] += cell.size;
  run.heap.place(Space::to, cell);
  run.trace.note(Outcome::copied, cell.id, cell.age);
}

void promote(const Run& run, const Cell& cell) {
  Outcome why = Outcome::promoted_by_overflow;
  if (cell.age >= run.heap.threshold) why = Outcome::promoted_by_dynamic_age;
  if (cell.age >= run.config.tuning.max_threshold) why = Outcome::promoted_by_age;
  run.heap.place(Space::old, cell);
  run.trace.note(why, cell.id, cell.age);
}

void swap_survivor_spaces(Heap& heap) {
  std::swap(heap.cells[Space::from], heap.cells[Space::to]);
  std::swap(heap.used[Space::from], heap.used[Space::to]);
}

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

}  // namespace

std::vector<Cell> survivors(const Graph& graph, const Heap& heap) {
  By<ObjectId, const Cell*> unvisited(graph.slots());
  for (const Space space : {Space::eden, Space::from}) {
    for (const Cell& cell : heap.cells[space]) unvisited[cell.id] = &cell;
  }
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

bool collect_minor(const Run& run) {
  Heap& heap = run.heap;
  ++heap.minor_collections;
  run.trace.note(Outcome::minor_started, null_object, heap.threshold);
  std::vector<Cell> visited = survivors(run.graph, heap);
  run.witness.arrange(visited);
  note_those_held_by_old(run, visited);

  const Bytes old_room = free_bytes(run.config, heap, Space::old);
  AgeTable copied{};
  Marks stranded;
  for (const Cell& cell : visited) {
    const std::optional<Space> destination = age_threshold(run.config, heap, cell, run.trace);
    if (destination == Space::to) {
      copy_to_survivor_space(run, cell, copied);
      continue;
    }
    if (destination) {
      promote(run, cell);
    } else {
      stranded.resize(run.graph.slots());
      stranded[cell.id] = 1;
      run.trace.note(Outcome::stranded, cell.id);
    }
    // Had it been visited first, it would have found room.
    if ((cell.age < heap.threshold && cell.size <= run.config.capacities.survivor) ||
        (!destination && cell.size <= old_room)) {
      run.trace.note(Outcome::order_matters, cell.id);
    }
  }

  const Bytes promoted = old_room - free_bytes(run.config, heap, Space::old);
  const bool succeeded = stranded.empty();
  if (succeeded) {
    heap.clear(Space::eden);
    heap.clear(Space::from);
    swap_survivor_spaces(heap);
    heap.tight = false;
    heap.threshold = dynamic_age(run.config, copied, run.trace);
    const bool lowered = heap.threshold < run.config.tuning.max_threshold;
    run.trace.note(lowered ? Outcome::threshold_lowered : Outcome::threshold_at_max, null_object,
                   heap.threshold);
  } else {
    // The stranded objects stay where they are, so no byte around them is freed.
    for (const Space space : {Space::eden, Space::from}) {
      std::erase_if(heap.cells[space], [&](const Cell& cell) { return stranded[cell.id] == 0; });
    }
    switch (run.config.rules.failed_promotion) {
      case FailedPromotion::swap:
        swap_survivor_spaces(heap);
        break;
      case FailedPromotion::stay:
        break;
    }
  }
  if (succeeded || run.config.rules.flow == Flow::escalating) {
    heap.promotions.sample(promoted, run.config.tuning);
  }
  run.trace.note(succeeded ? Outcome::minor_succeeded : Outcome::promotion_failed, null_object,
                 promoted);
  run.trace.used_after.push_back(heap.used);
  run.witness.collected(succeeded ? Collection::minor : Collection::failed_minor, heap);
  return succeeded;
}

}  // namespace tenure

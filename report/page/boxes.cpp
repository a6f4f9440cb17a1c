#include "tenure/report/page/boxes.hpp"

#include <algorithm>
#include <tuple>

namespace tenure::report {
namespace {

constexpr std::size_t most_drawn_in_a_space = 24;
constexpr std::size_t most_refs_drawn = 6;

using Place = std::optional<std::pair<Space, std::uint32_t>>;  // and age

By<ObjectId, Place> places_in(const Graph& graph, const Heap& heap) {
  By<ObjectId, Place> places(graph.slots());
  for (const Space space : all_spaces) {
    for (const Cell& cell : heap.cells[space]) places[cell.id] = {space, cell.age};
  }
  return places;
}

std::vector<Cell> objects_in(const Heap& heap) {
  std::vector<Cell> objects;
  for (const Space space : all_spaces) {
    std::ranges::copy_if(heap.cells[space], back_inserter(objects),
                         [](const Cell& cell) { return cell.id != null_object; });
  }
  return objects;
}

void link(const Graph& graph, const Heap& heap, const By<ObjectId, std::size_t>& box_of,
          std::vector<Box>& boxes) {
  const auto add = [&](ObjectId holder, std::vector<std::size_t> Box::*kind, ObjectId ref) {
    const std::size_t from = box_of[holder];
    const std::size_t to = box_of[ref];
    if (from >= boxes.size() || to >= boxes.size()) return;
    std::vector<std::size_t>& targets = boxes[from].*kind;
    const bool is_inside_run = boxes[from].id == null_object && to == from;
    if (targets.size() < most_refs_drawn && !is_inside_run && std::ranges::count(targets, to) == 0)
      targets.push_back(to);
  };
  for (const Cell& cell : objects_in(heap))
    graph[cell.id].for_each_target([&](ObjectId ref) { add(cell.id, &Box::refs, ref); });
  graph.ties().for_each_entry([&](Link place, const WeakTable& /*table*/, const Entry& entry) {
    for (const ObjectId ref : {entry.key, entry.value}) add(place.holder, &Box::weak, ref);
  });
}

}  // namespace

By<ObjectId, Difference> differences(const Graph& graph, const Heap& model, const Heap& subject) {
  By<ObjectId, Difference> differing(graph.slots());
  const By<ObjectId, Place> expected = places_in(graph, model);
  const By<ObjectId, Place> actual = places_in(graph, subject);
  const std::vector<Cell> ours = objects_in(model);
  const std::vector<Cell> theirs = objects_in(subject);
  Difference next = Difference::first;
  for (const std::vector<Cell>* side : {&ours, &theirs}) {
    for (const Cell& cell : *side) {
      if (expected[cell.id] == actual[cell.id] || differing[cell.id] != Difference::none) continue;
      differing[cell.id] = next;
      next = Difference::later;
    }
  }
  const auto [our, their] = std::ranges::mismatch(ours, theirs);
  if (next == Difference::first && our != ours.end() && their != theirs.end()) {
    differing[our->id] = Difference::first;
    differing[their->id] = Difference::later;
  }
  return differing;
}

std::vector<Box> boxes_of(const Moment& moment, const Heap& heap, const Names& names,
                          const By<ObjectId, Difference>& differing) {
  const Marks tied = tied_objects(moment.graph);
  const auto importance = [&](const Cell& cell) {
    return std::tuple(differing[cell.id], cell.id == moment.fresh, tied[cell.id],
                      names.is_held(cell.id), names.is_reachable(cell.id), cell.size);
  };
  std::vector<Box> boxes;
  By<ObjectId, std::size_t> box_of(moment.graph.slots(), SIZE_MAX);
  for (const Space space : all_spaces) {
    const std::vector<Cell>& cells = heap.cells[space];
    // Positions, with the most important first.
    std::vector<std::size_t> drawn;
    for (std::size_t at = 0; at < cells.size(); ++at) {
      const auto place = std::ranges::partition_point(drawn, [&](std::size_t other) {
        return importance(cells[other]) >= importance(cells[at]);
      });
      drawn.insert(place, at);
      if (drawn.size() > most_drawn_in_a_space) drawn.pop_back();
    }
    std::ranges::sort(drawn);

    bool in_run = false;
    for (std::size_t at = 0; at < cells.size(); ++at) {
      const Cell& cell = cells[at];
      const bool alone = std::ranges::binary_search(drawn, at);
      if (alone || !in_run) boxes.push_back({space, 0, 0});
      in_run = !alone;
      Box& box = boxes.back();
      box.size += cell.size;
      if (cell.id == null_object) continue;
      ++box.count;
      box_of[cell.id] = boxes.size() - 1;
      if (!alone) continue;
      box.id = cell.id;
      box.age = cell.age;
    }
  }
  link(moment.graph, heap, box_of, boxes);
  return boxes;
}

}  // namespace tenure::report

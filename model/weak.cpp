// A weak reference is cleared by the collection that frees its object, and by no other. So a minor
// collection leaves one whose object is in old, or is held by a dead object in old.
#include "tenure/model/collections.hpp"
#include "tenure/scenario/reach.hpp"

namespace tenure {

std::vector<Link> cleared_references(const Graph& graph, const Heap& heap) {
  if (graph.ties().tables.empty()) return {};
  const Marks present = heap.occupants(graph.slots());
  const auto is_freed = [&](ObjectId id) { return id != null_object && present[id] == 0; };
  std::vector<Link> cleared;
  graph.ties().for_each_entry([&](Link link, const WeakTable& table, const Entry& entry) {
    if (!is_freed(link.holder) && std::ranges::any_of(table.weak_parts(entry), is_freed))
      cleared.push_back(link);
  });
  return cleared;
}

void loosen_ties_after_full(Graph& graph, const Statement& statement) {
  Reach held(graph);
  held.add_pins();
  std::vector<ObjectId> dead;
  for (const auto& [id, finalizer] : graph.ties().finalizers) {
    if (!held.has(id)) dead.push_back(id);
  }
  held.add_finalizable();
  graph.ties().for_each_entry([&](Link link, const WeakTable& table, const Entry& entry) {
    if (table.weakness == Weakness::keys && !held.has(entry.key)) graph.clear(link);
  });
  for (const ObjectId id : dead) graph.finalize(id, statement);
}

}  // namespace tenure

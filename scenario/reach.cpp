#include "tenure/scenario/reach.hpp"

#include <utility>

namespace tenure {

Reach::Reach(const Graph& graph, Judge judge, const std::unordered_set<ObjectId>& dead_ends)
    : graph_(graph), judge_(std::move(judge)), marks_(graph.slots()) {
  marks_[null_object] = led_to;
  for (const ObjectId id : dead_ends) marks_[id] = led_to;
  for (const ObjectId id : graph.roots()) reach(id, led_to);
  if (graph.ties().tables.contains(null_object)) enter_table(null_object);
  spread();
}

void Reach::add(ObjectId id) {
  reach(id, added);
  spread();
}

void Reach::add_pins() {
  for (const ObjectId id : graph_.ties().pins) reach(id, led_to);
  spread();
}

void Reach::add_finalizable() {
  for (const auto& [id, finalizer] : graph_.ties().finalizers) reach(id, added);
  spread();
}

void Reach::reach(ObjectId id, How how) {
  if (marks_[id] == 0) pending_.push_back(id);
  marks_[id] = std::max<char>(marks_[id], how);
}

void Reach::enter_table(ObjectId holder) {
  const WeakTable& table = graph_.ties().tables.at(holder);
  for (std::uint32_t index = 0; index < table.entries.size(); ++index) {
    const Entry& entry = table.entries[index];
    const Hold hold =
        entry.value != null_object ? judge_({holder, index}, table, entry) : Hold::nothing;
    if (hold == Hold::nothing) continue;
    if (hold == Hold::everything) reach(entry.key, led_to);
    if (has(entry.key)) {
      reach(entry.value, led_to);
    } else {
      values_by_key_.emplace(entry.key, entry.value);
    }
  }
}

void Reach::spread() {
  for (; !pending_.empty(); ++count_) {
    const ObjectId id = pending_.back();
    pending_.pop_back();
    graph_[id].for_each_target([&](ObjectId target) { reach(target, led_to); });
    if (graph_[id].is_weak) enter_table(id);
    if (!graph_[id].was_registered) continue;
    for (auto [each, end] = values_by_key_.equal_range(id); each != end; ++each)
      reach(each->second, led_to);
  }
}

Marks ever_visible(const Graph& graph, ObjectId fresh) {
  Reach reach(graph, [](Link, const WeakTable&, const Entry&) { return Reach::Hold::everything; });
  reach.add_pins();
  reach.add_finalizable();
  Marks marks = reach.marks();
  marks[fresh] = 1;
  return marks;
}

}  // namespace tenure

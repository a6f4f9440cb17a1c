// Weak references, finalizers and kinds of root, as the program sees them.
#include <fmt/format.h>

#include "tenure/scenario/graph.hpp"

namespace tenure {

Link Graph::link_of(const Statement& statement) const {
  if (statement.op == Op::set_weak_root) return {null_object, raw(statement.target)};
  if (statement.op == Op::get_weak_root) return {null_object, raw(statement.source)};
  if (statement.op == Op::store_weak) return {value(statement.target), statement.target_index};
  return {value(statement.source), statement.source_index};
}

void Graph::write_entry(Link link, ObjectId key, ObjectId id) {
  WeakTable& table = ties_.tables[link.holder];
  if (link.index >= table.entries.size()) table.entries.resize(std::size_t{link.index} + 1);
  const bool empties = id == null_object || (has_keys(table.weakness) && key == null_object);
  table.entries[link.index] = empties ? Entry{} : Entry{id, key, ++ties_.now};
  if (key != null_object) objects_[key].was_registered = objects_[id].was_stored = true;
}

void Graph::read_entry(const Statement& statement, Part part) {
  const Link link = link_of(statement);
  const Entry entry = ties_[link];
  if (entry.value != null_object) write_entry(link, entry.key, entry.value);
  assign(statement.target, entry[part]);
  open_ended_ = true;
}

void Graph::clear(Link link) {
  WeakTable& table = ties_.tables.at(link.holder);
  Entry& entry = table.entries.at(link.index);
  ties_.notices.push_back({Notice::What::cleared, objects_[link.holder].number, link.index,
                           link.holder, table.weak_parts(entry)[0]});
  entry = {};
}

Statement Graph::finalize(ObjectId id, const Statement& under_way) {
  Statement action = ties_.finalizers.extract(id).mapped().statement;
  ties_.notices.push_back({Notice::What::finalized, objects_[id].number, 0, id});
  const Variable variable = action.target;
  if (variable == no_variable) return action;

  // The interrupted statement has read its operands, and may be half done.
  const ObjectId held = value(variable);
  const bool in_use =
      variable == under_way.source || variable == under_way.key || variable == under_way.target;
  if (action.op == Op::finalize_and_assign) {
    if (in_use || root_kind(variable) != no_word || objects_[held].locks != 0)
      return {.op = Op::finalize};
    assign(variable, id);
  } else {
    const bool written = held == value(under_way.source) || held == value(under_way.target);
    if (in_use || written || action.target_index >= objects_[held].shape.refs)
      return {.op = Op::finalize};
    store(held, action.target_index, id);
  }
  return action;
}

void Graph::register_root(Variable variable, Word kind) {
  root_kinds_.resize(roots_.size());
  root_kinds_[variable] = kind;
  registered_.push_back(variable);
  objects_[roots_[variable]].was_registered = true;
}

void Graph::unregister_root(Variable variable) {
  root_kinds_[variable] = no_word;
  registered_.erase(std::find(registered_.rbegin(), registered_.rend(), variable).base() - 1);
}

std::vector<ObjectId> Graph::anchors() const {
  std::vector<ObjectId> ids(ties_.pins.begin(), ties_.pins.end());
  for (const auto& [id, finalizer] : ties_.finalizers) ids.push_back(id);
  for (const auto& [holder, table] : ties_.tables) {
    if (table.weakness != Weakness::keys) continue;
    for (const Entry& entry : table.entries) ids.push_back(entry.value);
  }
  return ids;
}

void Graph::untie(const Marks& kept) {
  const auto is_freed = [&](ObjectId id) { return id != null_object && kept[id] == 0; };
  std::erase_if(ties_.tables, [&](const auto& each) { return is_freed(each.first); });
  ties_.for_each_entry([&](Link link, const WeakTable& /*table*/, const Entry& entry) {
    if (is_freed(entry.key) || is_freed(entry.value)) clear(link);
  });
}

std::string Graph::describe(Link link) const {
  if (link.holder == null_object) return "weak root " + name(Variable{link.index});
  return fmt::format("weak entry {} of {}", link.index, describe(link.holder));
}

}  // namespace tenure

#include "tenure/scenario/graph.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <stdexcept>
#include <utility>

namespace tenure {

Graph::Graph(const By<Variable, std::string>& names, const Layout& layout)
    : names_(names), layout_(layout), roots_(names.size()), assigned_(names.size()) {
  objects_.reserve(64);
  free_slots_.reserve(64);
  objects_.emplace_back();  // null_object
}

ObjectId Graph::begin_new(const Statement& statement) {
  const Shape shape = statement.shape;
  ObjectId id = limit();
  if (free_slots_.empty()) {
    objects_.emplace_back();
  } else {
    id = free_slots_.back();
    free_slots_.pop_back();
  }
  Object& object = objects_[id];
  object.number = ++created_;
  object.shape = shape;
  object.size = layout_.size_of(shape);
  object.locks = object.times_locked = 0;
  object.hashed = object.was_registered = object.was_stored = false;
  object.is_weak = statement.weakness != Weakness::none;
  object.type = statement.word;
  object.rewrites = 0;
  object.refs.clear();
  if (object.is_weak)
    ties_.tables[id] = {statement.weakness, static_cast<std::uint32_t>(statement.amount)};
  return id;
}

void Graph::finish_new(Variable target, ObjectId allocated) {
  if (target == no_variable) return;
  if (allocated != null_object) assign(target, allocated);
  assigned_[target] |= strongly;
}

void Graph::apply(const Statement& statement) {
  const ObjectId source = value(statement.source);
  Object& object = objects_[source];
  switch (statement.op) {
    case Op::assign:
      assign(statement.target, source);
      if (statement.word != no_word && source != null_object)
        register_root(statement.target, statement.word);
      return;
    case Op::load:
      return assign(statement.target, object.ref(statement.source_index));
    case Op::store:
      return store(value(statement.target), statement.target_index, source);
    case Op::copy:
      return copy(statement);
    case Op::hash:
      object.hashed = source != null_object;
      return;
    case Op::lock:
      object.locks += source != null_object ? 1 : 0;
      object.times_locked += source != null_object ? 1 : 0;
      return;
    case Op::unlock:
      object.locks -= source != null_object ? 1 : 0;
      return;
    case Op::rewrite:
      object.rewrites += source != null_object ? 1 : 0;
      return;
    case Op::resize:
      object.shape = with_length(object.shape, statement.amount);
      if (object.refs.size() > object.shape.refs) object.refs.resize(object.shape.refs);
      return;
    case Op::pin:
      ties_.pins.insert(source);
      return;
    case Op::unpin:
      ties_.pins.erase(source);
      return;
    case Op::set_weak_root:
      assigned_[statement.target] |= weakly;
      [[fallthrough]];
    case Op::store_weak:
      return write_entry(link_of(statement), value(statement.key), source);
    case Op::get_weak_root:
    case Op::load_weak:
      return read_entry(statement, Part::value);
    case Op::load_weak_key:
      return read_entry(statement, Part::key);
    case TENURE_ANY_FINALIZE:
      ties_.finalizers[source] = {statement, ++ties_.now};
      if (statement.target != no_variable) assigned_[statement.target] |= strongly;
      [[fallthrough]];
    case Op::refuse:
      open_ended_ = true;
      return;
    case Op::gc_step:
    case Op::set_knob:
    case Op::look_off:
    case Op::look_on:
    case Op::pace_off:
    case Op::act:
    case Op::act_on:
    case Op::switch_thread:
    case Op::gc_after:
    case Op::press:
    case Op::allocate:
    case Op::gc_minor:
    case Op::gc_full:
    case TENURE_NO_STEP:
      return;
  }
}

void Graph::assign(Variable variable, ObjectId id) {
  if (root_kind(variable) != no_word) unregister_root(variable);
  roots_[variable] = id;
  assigned_[variable] |= strongly;
}

void Graph::store(ObjectId holder, std::uint32_t index, ObjectId id) {
  std::vector<ObjectId>& refs = objects_[holder].refs;
  if (index >= refs.size()) {
    if (id == null_object) return;
    if (refs.empty()) refs.reserve(std::min(objects_[holder].shape.refs, 1024U));
    refs.resize(std::size_t{index} + 1);
  }
  refs[index] = id;
  objects_[id].was_stored = true;
}

void Graph::copy(const Statement& statement) {
  const std::vector<ObjectId>& source = objects_[value(statement.source)].refs;
  std::vector<ObjectId>& target = objects_[value(statement.target)].refs;
  const std::size_t first = std::min<std::size_t>(statement.source_index, source.size());
  const std::size_t stored = std::min<std::size_t>(statement.amount, source.size() - first);
  const std::size_t stored_end = statement.target_index + stored;
  if (stored > 0) {
    target.resize(std::max(target.size(), stored_end));
    std::memmove(&target[statement.target_index], &source[first], stored * sizeof(ObjectId));
  }
  const std::size_t end = std::min(statement.target_index + statement.amount, target.size());
  for (std::size_t index = stored_end; index < end; ++index) target[index] = null_object;
}

Marks Graph::reachable() const {
  Marks marks(slots());
  for (const ObjectId id : list_reachable()) marks[id] = 1;
  return marks;
}

const std::vector<ObjectId>& Graph::list_reachable() const {
  listed_.resize(slots());
  listed_[null_object] = 1;
  pending_.resize(slots());
  std::size_t count = 0;
  // Whether an object is new to the walk is as good as random, so nothing branches on it.
  const auto reach = [&count, list = pending_.data(), listed = listed_.data()](ObjectId id) {
    list[count] = id;
    count += 1 - std::exchange(listed[raw(id)], 1);
  };
  std::ranges::for_each(roots_, reach);
  if (!ties_.empty()) std::ranges::for_each(anchors(), reach);
  for (std::size_t next = 0; next < count;) objects_[pending_[next++]].for_each_target(reach);
  pending_.resize(count);
  for (const ObjectId id : pending_) listed_[id] = 0;
  return pending_;
}

void Graph::keep_only(const Marks& marks) {
  constexpr std::size_t spare_refs = 64;  // room that a free slot keeps for its next object
  if (!ties_.empty()) untie(marks);
  std::size_t free = free_slots_.size();
  free_slots_.resize(slots());
  // Whether an object died is as good as random, so it is counted with and not branched on.
  for (ObjectId id{1}; id < limit(); ++id) {
    Object& object = objects_[id];
    const ObjectNumber kept = marks[id] != 0 ? object.number : no_number;
    free_slots_[free] = id;
    free += std::exchange(object.number, kept) != kept ? 1 : 0;
    if (object.refs.capacity() > spare_refs && kept == no_number)
      object.refs = std::vector<ObjectId>();
  }
  free_slots_.resize(free);
}

void Graph::check() const {
  const auto require = [](bool holds, const char* invariant) {
    if (!holds) throw std::logic_error(std::string("the program's graph is broken: ") + invariant);
  };
  const auto exists = [&](ObjectId id) {
    return id == null_object || (id < limit() && objects_[id].number != no_number);
  };
  const Object& null = objects_[null_object];
  require(null.number == no_number && null.refs.empty() && null.locks == 0 && !null.hashed,
          "null is never written to");
  require(std::ranges::all_of(roots_, exists), "a variable holds an object that exists");
  for (const Object& object : objects_) {
    if (object.number == no_number) continue;
    require(object.number <= created_, "numbers are handed out in order");
    require(object.size >= layout_.header_of(object.shape.kind),
            "an object has room for its header");
    require(object.refs.size() <= object.shape.refs, "references are within their object");
    require(std::ranges::all_of(object.refs, exists), "a reference leads to an object that exists");
  }
  require(std::ranges::all_of(anchors(), exists), "a pin or a finalizer has an object that exists");
  ties_.for_each_entry([&](Link link, const WeakTable& table, const Entry& entry) {
    require(exists(link.holder) && exists(entry.key) && exists(entry.value),
            "a weak entry has objects that exist");
    require(has_keys(table.weakness) == (entry.key != null_object),
            "an entry has a key exactly if its table has keys");
  });
  require(std::ranges::none_of(free_slots_, exists) &&
              std::cmp_equal(free_slots_.size() + 1,
                             std::ranges::count(objects_, no_number, &Object::number)),
          "the free slots are those with no object");
}

std::string Graph::describe(ObjectId id) const {
  if (id == null_object) return "null";
  std::string holder;
  if (const auto root = std::ranges::find(roots_, id); root != roots_.end()) {
    holder = names_[static_cast<Variable>(root - roots_.begin())] + ", ";
  }
  const Object& object = objects_[id];
  return fmt::format("#{} ({}{}{})", raw(object.number), holder, to_string(object.shape),
                     object.type != no_word ? " as " + name_of(object.type) : "");
}

std::string to_string(Shape shape) {
  if (shape.kind == Kind::byte_array) return fmt::format("byte[{}]", shape.bytes);
  if (shape.kind == Kind::ref_array) return fmt::format("Object[{}]", shape.refs);
  return fmt::format("object(refs={}, bytes={})", shape.refs, shape.bytes);
}

}  // namespace tenure

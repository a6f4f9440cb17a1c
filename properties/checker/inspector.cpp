#include "tenure/properties/checker/inspector.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tenure/properties/checker/breach.hpp"

namespace tenure {
namespace {

template <std::size_t Count, class Value>
bool is_same_block(const Value* one, const Value* other) {
  std::uintptr_t difference = 0;
  for (std::size_t i = 0; i < Count; ++i)
    difference |= static_cast<std::uintptr_t>(one[i]) ^ static_cast<std::uintptr_t>(other[i]);
  return difference == 0;
}

}  // namespace

Inspector::Inspector(const OpenHeap& heap, const Graph& graph, CheckPlan& plan, Visitor& visitor)
    : heap_(heap),
      subject_(heap.subject),
      graph_(graph),
      plan_(plan),
      visitor_(visitor),
      has_snapshot_(subject_.snapshot != nullptr),
      has_plain_refs_(subject_.same == nullptr && subject_.release == nullptr) {
  constexpr std::size_t usual = 64;
  known_.reserve(usual);
  known_.push_back({.space = Space::old});  // null, which no remembered set holds
  objects_.reserve(usual);
  for (auto* ids : {&ids_, &live_, &pending_, &old_ids_}) ids->reserve(usual);
}

// By space, and then by address.
void Inspector::take_snapshot() {
  // One more, for an object that is being allocated; twice, for a collector that lists originals.
  const std::size_t most = 2 * (objects_at_most_ + 1);
  objects_.resize(most);
  objects_at_most_ = subject_.snapshot(heap_.heap, objects_.data(), most);
  if (objects_at_most_ > most) {
    breach(Rule::used_bytes, "the number of objects that snapshot() lists",
           fmt::format("at most the {} that can exist", most), fmt::to_string(objects_at_most_));
  }
  objects_.resize(objects_at_most_);
  for (const tenure_object& object : objects_) static_cast<void>(heap_.space_of(object));
  const auto position = [](const tenure_object& object) {
    return std::pair(object.space, object.address);
  };
  if (!std::ranges::is_sorted(objects_, {}, position)) std::ranges::sort(objects_, {}, position);
}

void Inspector::inspect(const Walk& walk) {
  if (subject_.begin_walk != nullptr) subject_.begin_walk(heap_.heap);
  known_.resize(graph_.slots());
  reached_.assign(graph_.slots(), 0);
  reached_[null_object] = 1;
  live_.clear();
  if (has_snapshot_) {
    take_snapshot();
    ids_.assign(objects_.size(), null_object);
    table_.reset(objects_.size());
    for (std::uint32_t i = 0; i < objects_.size(); ++i) table_[objects_[i].ref] = i + 1;
  } else {
    table_.reset(graph_.slots());
  }

  walking_ = true;
  graph_rule_ = Rule::no_live_object_lost;
  for (Variable slot{}; slot < graph_.roots().limit(); ++slot) {
    visit(graph_.roots()[slot], heap_.root(slot), {.variable = slot});
  }
  scan_pending(true);
  strongly_reached_ = reached_;
  strongly_reached_[null_object] = 0;
  if (walk.fresh_ref != 0) {
    identify(walk.fresh, walk.fresh_ref, {});
    pending_.clear();
  }
  if (walk.old_is_unmoved) {
    graph_rule_ = Rule::survivors;
    visit_dead_old_objects();
    scan_pending(false);
    graph_rule_ = Rule::no_live_object_lost;
  }
  if (!graph_.ties().tables.empty()) visitor_.ran_out();
  walking_ = false;

  old_ids_.clear();
  for (std::size_t i = 0; i < objects_.size(); ++i) {
    if (objects_[i].space == TENURE_OLD && ids_[i] != null_object) old_ids_.push_back(ids_[i]);
  }
}

void Inspector::visit_dead_old_objects() {
  auto object = std::ranges::find(objects_, TENURE_OLD, &tenure_object::space);
  for (const ObjectId id : old_ids_) {
    if (reached_[id] != 0) continue;
    while (object != objects_.end() && object->address < known_[id].address) ++object;
    if (object == objects_.end() || object->address != known_[id].address) {
      breach(Rule::survivors, "the dead object " + graph_.describe(id), "still in old", "missing");
    }
    identify(id, object->ref, {});
  }
}

inline void Inspector::visit(ObjectId expected, tenure_ref actual, Origin origin) {
  if (reached_[expected] == 0 && actual != 0) return identify(expected, actual, origin);
  if (reached_[expected] == 0 || !heap_.same(known_[expected].ref, actual)) {
    wrong_reference(expected, actual, origin);
  }
}

// 1 + its index in the snapshot, or 0.
std::size_t Inspector::position_of(tenure_ref ref) const {
  // A walk mostly goes from an object to its neighbour, and on a large heap the table is far away.
  constexpr std::size_t many = 1024;
  if (objects_.size() > many) {
    for (const std::size_t near : {last_position_ + 1, last_position_ - 1}) {
      if (near - 1 < objects_.size() && objects_[near - 1].ref == ref) return near;
    }
  }
  const std::size_t position = table_.find(ref);
  if (position != 0 || subject_.same == nullptr) return position;
  const auto same = [&](const tenure_object& each) { return heap_.same(each.ref, ref); };
  return (std::ranges::find_if(objects_, same) - objects_.begin() + 1) % (objects_.size() + 1);
}

void Inspector::identify(ObjectId id, tenure_ref ref, Origin origin) {
  Known& known = known_[id];
  const Object& object = graph_[id];
  if (has_snapshot_) {
    const std::size_t position = last_position_ = position_of(ref);
    if (position == 0 || ids_[position - 1] != null_object) wrong_reference(id, ref, origin);
    const tenure_object& listed = objects_[position - 1];
    if (listed.size_bytes != object.size && plan_.has(Check::layout))
      wrong_reference(id, ref, origin);
    ids_[position - 1] = id;
    known.address = listed.address;
    known.space = static_cast<Space>(listed.space);
  } else {
    if (subject_.is_object != nullptr && !subject_.is_object(heap_.heap, ref)) {
      wrong_reference(id, ref, origin);
    }
    if (table_.find(ref) != 0) wrong_reference(id, ref, origin);
    // Payloads tell most objects apart. Handles to the others are compared with their nearest
    // likes.
    constexpr std::size_t nearest = 32;
    const bool is_plain = subject_.same != nullptr && object.shape.bytes == 0;
    if (is_plain && live_.size() > nearest) plan_.excuse(Check::identity);
    for (std::size_t i = live_.size() - std::min(live_.size(), nearest);
         is_plain && i < live_.size(); ++i) {
      if (graph_[live_[i]].shape == object.shape && heap_.same(known_[live_[i]].ref, ref)) {
        breach(graph_rule_, describe(origin), graph_.describe(id), graph_.describe(live_[i]));
      }
    }
    table_[ref] = raw(id);
  }
  known.ref = ref;
  known.origin = origin;
  reached_[id] = 1;
  pending_.push_back(id);
  if (graph_rule_ == Rule::no_live_object_lost) live_.push_back(id);
}

// Calls `check` for the loaded fields of `holder` in a range. It leaves out blocks that are on both
// sides the same as the one before.
template <class Check>
void Inspector::for_each_odd_field(ObjectId holder, std::uint32_t index, std::uint32_t end,
                                   Check check) const {
  constexpr std::uint32_t block = 8;
  const ObjectId* const expected = graph_[holder].refs.data();
  const tenure_ref* const actual = fields_.data();
  const auto stored =
      static_cast<std::uint32_t>(std::min<std::size_t>(graph_[holder].refs.size(), end));
  while (index < stored) {
    const std::uint32_t start = index;
    for (const std::uint32_t stop = std::min(index + block, stored); index < stop; ++index) {
      if ((raw(expected[index]) | actual[index]) != 0) check(index, expected[index]);
    }
    while (index + block <= stored && is_same_block<block>(&expected[index], &expected[start]) &&
           is_same_block<block>(&actual[index], &actual[start])) {
      index += block;
    }
  }
  tenure_ref any = 0;
  for (std::size_t rest = index; rest < end; ++rest) any |= actual[rest];
  for (; any != 0 && index < end; ++index) check(index, null_object);
}

void Inspector::scan_pending(bool live) {
  while (!pending_.empty()) {
    const ObjectId id = pending_.back();
    pending_.pop_back();
    if (live) visitor_.reached(id, known_[id].ref);
    const Object& object = graph_[id];
    if (object.shape.refs == 0) continue;
    heap_.load_all(known_[id].ref, object.shape.refs, fields_);
    for_each_odd_field(id, 0, object.shape.refs, [&](std::uint32_t index, ObjectId target) {
      visit(target, fields_[index], {id, index});
    });
  }
}

void Inspector::visit_also(ObjectId expected, tenure_ref actual, Origin origin) {
  visit(expected, actual, origin);
  scan_pending(true);
}

void Inspector::check_around(ObjectId id, tenure_ref ref, Origin origin, ObjectId spared) {
  constexpr std::size_t most = 16;  // of objects, and of the references of each
  known_.resize(graph_.slots());
  std::vector<ObjectId> near;
  const auto meet = [&](ObjectId each, tenure_ref its_ref, Origin way) {
    check_reference(each, its_ref, way);
    if (each == null_object || each == spared || std::ranges::count(near, each) != 0) return;
    known_[each].ref = its_ref;
    known_[each].origin = way;
    near.push_back(each);
  };
  meet(id, ref, origin);
  for (std::size_t next = 0; next < std::min(near.size(), most); ++next) {
    const ObjectId holder = near[next];
    visitor_.reached(holder, known_[holder].ref);
    const auto count = std::min<std::uint32_t>(graph_[holder].shape.refs, most);
    if (count != 0) heap_.load_all(known_[holder].ref, count, fields_);
    for (std::uint32_t index = 0; index < count; ++index)
      meet(graph_[holder].ref(index), fields_[index], {holder, index});
  }
}

void Inspector::admit(ObjectId fresh, tenure_ref ref, const tenure_object* place) {
  known_.resize(graph_.slots());
  known_[fresh] = {.ref = ref};
  ++objects_at_most_;
  if (place != nullptr) {
    known_[fresh].address = place->address;
    known_[fresh].space = heap_.space_of(*place);
    if (place->space == TENURE_OLD) old_ids_.push_back(fresh);
  }
}

void Inspector::check_null(ObjectId holder, tenure_ref holder_ref, std::uint32_t first) {
  const std::uint32_t end = graph_[holder].shape.refs;
  if (first >= end) return;
  heap_.load_all(holder_ref, end, fields_);
  for_each_odd_field(holder, first, end, [&](std::uint32_t index, ObjectId) {
    if (fields_[index] != 0) {
      breach(Rule::new_object_zeroed, describe({holder, index}), "null", "not null");
    }
  });
}

void Inspector::check_reference(ObjectId expected, tenure_ref actual, Origin origin) {
  bool right = (expected == null_object) == (actual == 0);
  if (right && actual != 0 && refs_last()) {
    right = known_[expected].ref == actual;
  } else if (right && actual != 0 && subject_.is_object != nullptr) {
    right = subject_.is_object(heap_.heap, actual);
  }
  if (!right) wrong_reference(expected, actual, origin);
}

void Inspector::check_fields(ObjectId holder, tenure_ref holder_ref, std::uint32_t first,
                             std::uint32_t count) {
  // Loading in bulk starts at the first field, so it pays only for a range near the start.
  if (subject_.load_all == nullptr || count < 2 || first / 8 >= count) {
    for (std::uint32_t index = first; index - first < count; ++index) {
      check_reference(graph_[holder].ref(index), subject_.load(heap_.heap, holder_ref, index),
                      {holder, index});
    }
    return;
  }
  heap_.load_all(holder_ref, first + count, fields_);
  for_each_odd_field(holder, first, first + count, [&](std::uint32_t index, ObjectId target) {
    check_reference(target, fields_[index], {holder, index});
  });
}

}  // namespace tenure

// What to say of a reference that is not the program's.
#include <fmt/format.h>

#include "tenure/properties/checker/breach.hpp"
#include "tenure/properties/checker/inspector.hpp"

namespace tenure {

std::string Inspector::describe(Origin origin) const {
  if (origin.by == Origin::By::finalizer) return "the object of a finalizer";
  if (origin.by != Origin::By::strong) {
    return (origin.by == Origin::By::weak_key ? "the key of " : "") +
           graph_.describe(Link{origin.holder, origin.index});
  }
  if (origin.holder != null_object) {
    return fmt::format("reference {} of {}", origin.index, graph_.describe(origin.holder));
  }
  return origin.variable == no_variable ? "an object in no variable"
                                        : "variable " + graph_.name(origin.variable);
}

Site Inspector::site_of(Origin origin) const {
  const bool is_weak = origin.by == Origin::By::weak_value;
  if (origin.variable != no_variable) return {.index = raw(origin.variable)};
  if (!is_weak && (origin.by != Origin::By::strong || origin.holder == null_object)) return {};
  return {graph_[origin.holder].number, origin.index, is_weak};
}

// As far as the subject can tell.
bool Inspector::is_allocated(tenure_ref ref) const {
  if (walking_ && has_snapshot_) return position_of(ref) != 0;
  return subject_.is_object == nullptr || subject_.is_object(heap_.heap, ref);
}

// The object that `ref` is, by the walk so far or by the ways that it has not yet taken.
ObjectId Inspector::owner_of(tenure_ref ref, ObjectId other_than) {
  // With no way to validate a reference, going on in a heap that is known to be wrong may crash.
  const bool may_go_on = walking_ && (has_snapshot_ || subject_.is_object != nullptr);
  const auto meet = [&](ObjectId id, tenure_ref its_ref) {
    if (reached_[id] != 0 || id == other_than || its_ref == 0 || !is_allocated(its_ref)) return;
    if (has_snapshot_ && plan_.has(Check::layout) &&
        objects_[position_of(its_ref) - 1].size_bytes != graph_[id].size)
      return;
    reached_[id] = 1;
    known_[id].ref = its_ref;
    pending_.push_back(id);
  };
  if (may_go_on) {
    pending_ = live_;
    for (Variable slot{}; slot < graph_.roots().limit(); ++slot) {
      meet(graph_.roots()[slot], heap_.root(slot));
    }
  }
  while (may_go_on && !pending_.empty()) {
    const ObjectId holder = pending_.back();
    pending_.pop_back();
    if (heap_.same(known_[holder].ref, ref) && holder != other_than) return holder;
    const std::vector<ObjectId>& refs = graph_[holder].refs;
    for (std::uint32_t index = 0; index < refs.size(); ++index) {
      if (reached_[refs[index]] != 0) continue;
      meet(refs[index], subject_.load(heap_.heap, known_[holder].ref, index));
    }
  }
  for (ObjectId id{1}; id < known_.limit() && (walking_ || refs_last()); ++id) {
    const bool current = graph_[id].number != no_number && (!walking_ || reached_[id] != 0);
    if (current && id != other_than && heap_.same(known_[id].ref, ref)) return id;
  }
  return null_object;
}

void Inspector::wrong_reference(ObjectId expected, tenure_ref actual, Origin origin) {
  Violation violation{graph_rule_, describe(origin), graph_.describe(expected), "null", {},
                      {},          site_of(origin)};
  if (actual != 0 && !is_allocated(actual)) {
    violation.actual = "a dangling reference";
    if (expected == null_object) violation.rule = Rule::no_dangling_reference;
  } else if (actual != 0) {
    const ObjectId other = owner_of(actual, expected);
    violation.actual = other != null_object ? graph_.describe(other) : "another object";
    if (other == null_object && walking_ && has_snapshot_) {
      violation.actual += fmt::format(", of {} bytes, that the program does not reach",
                                      objects_[position_of(actual) - 1].size_bytes);
    }
    // Of two ways to one object, the walk cannot tell which is the wrong one.
    if (other != null_object && walking_ && std::ranges::count(live_, other) != 0) {
      violation.reasons.push_back(fmt::format("{} leads to the same object", way_to(other)));
    }
  }
  throw Breach{std::move(violation)};
}

}  // namespace tenure

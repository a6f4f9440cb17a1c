// A weak reference is the very object or null. It is cleared once its object has died, and no
// sooner.
#pragma once

#include "tenure/properties/checker/oracle.hpp"

namespace tenure {

class WeakReferences final : public Oracle {
 public:
  explicit WeakReferences(Scene& scene) : Oracle(scene, Check::weak_references) {}

  void read_weakly(Link link, Part part, tenure_ref result) override {
    const ObjectId expected = graph_.ties()[link][part];
    if (plan_.follows_model() && expected != null_object) {
      if (result == 0) wrongly_cleared(link, "the collections so far have not freed it");
      return scene_.inspector.check_reference(expected, result, Origin::of(link, part));
    }
    if (result == 0 && expected != null_object && !scene_.liveness.can_judge_null(expected))
      return scene_.driver.graph.clear(link);
    if (!is_there(link, result)) return;
    scene_.liveness.reviving(expected);
    scene_.inspector.check_around(expected, result, Origin::of(link, part));
  }

  void ran_out(const Walking& walking) override {
    if (plan_.follows_model()) return hold_to_model(walking);
    if (graph_.ties().tables.contains(null_object)) peek_at(null_object);
    // Each peek may add to the list.
    for (std::size_t next = 0; next < scene_.inspector.live().size();) {
      const ObjectId id = scene_.inspector.live()[next++];
      if (graph_[id].is_weak) peek_at(id);
    }
  }

 private:
  void peek_at(ObjectId holder) {
    const WeakTable& table = graph_.ties().tables.at(holder);
    for (Link link{holder, 0}; link.index < table.entries.size(); ++link.index) {
      for (const Part part : {Part::key, Part::value}) {
        if (part == Part::key && !has_keys(table.weakness)) continue;
        const tenure_ref ref =
            scene_.heap.load_weak(link, scene_.inspector[holder].ref, part, true);
        if (!is_there(link, ref)) continue;
        check_not_owed(link, table);
        scene_.inspector.visit_also(table.entries[link.index][part], ref, Origin::of(link, part));
      }
    }
  }

  // The model's heap holds exactly what the walk has reached, once there has been a collection.
  void hold_to_model(const Walking& walking) {
    if (walking.after == Collection::failed_minor) return;
    const std::vector<Entry>& roots = graph_.ties().tables.at(null_object).entries;
    for (Link link{}; link.index < roots.size(); ++link.index) {
      const ObjectId id = roots[link.index].value;
      const tenure_ref ref = scene_.heap.load_weak(link, 0, Part::value, true);
      if (id == null_object) {
        is_there(link, ref);
      } else if (walking.collected && !scene_.inspector.has_reached(id)) {
        if (ref != 0) not_cleared(link, "this collection frees " + graph_.describe(id));
        scene_.driver.graph.clear(link);
      } else if (ref == 0) {
        wrongly_cleared(link, "the collections so far have not freed it");
      } else if (scene_.inspector.has_reached(id)) {
        scene_.inspector.visit_also(id, ref, Origin::of(link, Part::value));
      }
    }
  }

  // Judges whether it may be null, or not null, and tells the graph if it has been cleared.
  bool is_there(Link link, tenure_ref ref) {
    const Entry entry = graph_.ties()[link];
    if (entry.value == null_object) {
      if (ref != 0) not_cleared(link, "it was empty, and has not been written since");
      return false;
    }
    if (ref != 0) return true;
    const WeakTable& table = graph_.ties().tables.at(link.holder);
    Liveness& liveness = scene_.liveness;
    const bool is_long = clearing_of(link, table) == TENURE_LONG;
    const auto has_died = [&](ObjectId id) {
      return is_long ? liveness.was_unheld(id, entry.since) : liveness.has_lapsed(id, entry.since);
    };
    if (!std::ranges::any_of(table.weak_parts(entry), has_died) &&
        !liveness.has_lapsed(link.holder, entry.since)) {
      wrongly_cleared(link,
                      fmt::format("{} has been {} ever since this was last written or read",
                                  table.weakness == Weakness::values ? "its object" : "its key",
                                  is_long ? "live or within a finalizer's reach" : "live"));
    }
    scene_.driver.graph.clear(link);
    return false;
  }

  void check_not_owed(Link link, const WeakTable& table) const {
    Liveness& liveness = scene_.liveness;
    if (!liveness.debt || liveness.debt->rooted[link.holder] == 0) return;
    for (const ObjectId id : table.weak_parts(table.entries[link.index])) {
      const bool was_dead = !liveness.debt->held.has(id);
      // One that came back may have been waiting for its finalizer since before this was written.
      const bool was_due = clearing_of(link, table) == TENURE_SHORT && !liveness.has_revived() &&
                           liveness.had_to_find_dead(id);
      if ((!was_dead && !was_due) || liveness.may_be_stale(id, profile_.stale_roots)) continue;
      if (was_dead)
        not_cleared(link, graph_.describe(id) + " was dead when this full collection began");
      not_cleared(link, fmt::format("only a finalizer held {} when this full collection began, "
                                    "and the subject declares TENURE_SHORT",
                                    graph_.describe(id)));
    }
  }

  [[nodiscard]] tenure_clearing clearing_of(Link link, const WeakTable& table) const {
    return profile_.vocabulary.support(link.holder == null_object ? Weakness::none : table.weakness)
        .clearing;
  }

  [[nodiscard]] Site site_of(Link link) const {
    return {graph_[link.holder].number, link.index, true};
  }
  [[noreturn]] void wrongly_cleared(Link link, std::string why) const {
    throw Breach{{Rule::weak_kept,
                  graph_.describe(link),
                  graph_.describe(graph_.ties()[link].value),
                  "null",
                  {std::move(why)},
                  {},
                  site_of(link)}};
  }
  [[noreturn]] void not_cleared(Link link, std::string why) const {
    throw Breach{{Rule::weak_cleared,
                  graph_.describe(link),
                  "null",
                  "not null",
                  {std::move(why)},
                  {},
                  site_of(link)}};
  }
};

}  // namespace tenure

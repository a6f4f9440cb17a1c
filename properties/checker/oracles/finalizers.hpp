// A finalizer runs once its object has died: no sooner, and by the end of a full collection.
#pragma once

#include "tenure/properties/checker/oracle.hpp"

namespace tenure {

class Finalizers final : public Oracle {
 public:
  explicit Finalizers(Scene& scene) : Oracle(scene, Check::finalizers) {}

  void finalizing(ObjectId id, const Statement& under_way) override {
    const auto finalizer = graph_.ties().finalizers.find(id);
    if (finalizer == graph_.ties().finalizers.end()) {
      breach(Rule::finalized_when_dead,
             "the finalizer of " + (id != null_object ? graph_.describe(id) : "a dead object"),
             "one run for each `finalize`", "another");
    }
    if (scene_.liveness.debt) scene_.liveness.debt->excused.add(id);
    if (scene_.liveness.has_lapsed(id, finalizer->second.since) || dies_by(under_way, id)) return;
    throw Breach{{Rule::finalized_when_dead,
                  "the finalizer of " + graph_.describe(id),
                  "not run",
                  "run",
                  {"the object has been live ever since it got that finalizer"},
                  {},
                  {graph_[id].number}}};
  }

  void looked(const Look& /*look*/) override {
    if (!scene_.liveness.debt) return;
    if (scene_.liveness.debt->had_emergency) return plan_.excuse(Check::debts);
    for (const auto& [id, finalizer] : graph_.ties().finalizers) {
      if (!is_due(id) || scene_.liveness.may_be_stale(id, profile_.stale_roots)) continue;
      throw Breach{{Rule::finalizer_runs,
                    "the finalizer of " + graph_.describe(id),
                    "run",
                    "not run",
                    {"the object was dead when this full collection began"},
                    {},
                    {graph_[id].number}}};
    }
  }

 private:
  [[nodiscard]] bool is_due(ObjectId id) const {
    const auto& debt = scene_.liveness.debt;
    if (!debt) return false;
    if (profile_.has(TENURE_ORDERED_FINALIZERS)) return debt->held.is_top(id);
    return scene_.liveness.had_to_find_dead(id) || !debt->excused.has(id);
  }

  // A call may do its own work first, and collect afterwards.
  [[nodiscard]] bool dies_by(const Statement& under_way, ObjectId id) const {
    if (!overwrites(under_way.op)) return false;
    Graph after = graph_;
    after.apply(under_way);
    return !Reach(after).has(id);
  }
};

}  // namespace tenure

// An object is locked exactly while the program holds its lock.
#pragma once

#include "tenure/properties/checker/oracle.hpp"

namespace tenure {

class Locks final : public Oracle {
 public:
  explicit Locks(Scene& scene) : Oracle(scene, Check::locks) {}

  void born(ObjectId id, tenure_ref ref, const tenure_object* /*place*/) override {
    reached(id, ref);
  }
  void used(const Statement& statement, ObjectId id, tenure_ref ref) override {
    if (form_of(statement.op).needs == Capability::locks) reached(id, ref);
  }
  void reached(ObjectId id, tenure_ref ref) override {
    const bool held = graph_[id].locks > 0;
    if (subject_.is_locked(heap_, ref) == held) return;
    breach(Rule::lock_held, graph_.describe(id), held ? "locked" : "unlocked",
           held ? "unlocked" : "locked");
  }
};

}  // namespace tenure

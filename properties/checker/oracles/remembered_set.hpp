// The next minor collection would find every reference from old to young.
#pragma once

#include "tenure/properties/checker/oracle.hpp"

namespace tenure {

class RememberedSet final : public Oracle {
 public:
  explicit RememberedSet(Scene& scene) : Oracle(scene, Check::remembered_set) {}

  void used(const Statement& statement, ObjectId id, tenure_ref /*ref*/) override {
    if (!writes_field(statement.op) || !scene_.inspector.refs_last() || !is_old(id)) return;
    check(id, statement.target_index, statement.op == Op::copy ? statement.amount : 1);
  }

  void looked(const Look& look) override {
    // The full collection that follows a failed one rebuilds the set.
    if (look.after == Collection::failed_minor) return;
    const std::vector<ObjectId>& old_ids = scene_.inspector.old_ids();
    if (old_ids.size() == look.seen.objects.size()) return;
    for (const ObjectId id : old_ids) {
      bool holds_young = false;
      graph_[id].for_each_target([&](ObjectId target) { holds_young |= !is_old(target); });
      if (holds_young) check(id, 0, graph_[id].shape.refs);
    }
  }

 private:
  [[nodiscard]] bool is_old(ObjectId id) const { return scene_.inspector[id].space == Space::old; }

  void check(ObjectId holder, std::uint32_t first, std::uint64_t count) const {
    const std::vector<ObjectId>& refs = graph_[holder].refs;
    const std::size_t end = std::min<std::uint64_t>(first + count, refs.size());
    const tenure_ref ref = scene_.inspector[holder].ref;
    for (std::uint32_t index = first; index < end; ++index) {
      if (is_old(refs[index]) || subject_.remembers(heap_, ref, index)) continue;
      breach(Rule::remembered_set,
             fmt::format("reference {} of {}, from old to {}", index, graph_.describe(holder),
                         graph_.describe(refs[index])),
             "remembered", "not remembered");
    }
  }
};

}  // namespace tenure

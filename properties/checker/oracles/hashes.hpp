// An identity hash never changes.
#pragma once

#include "tenure/properties/checker/oracle.hpp"

namespace tenure {

class Hashes final : public Oracle {
 public:
  explicit Hashes(Scene& scene) : Oracle(scene, Check::hashes) {}

  void used(const Statement& statement, ObjectId id, tenure_ref ref) override {
    if (statement.op != Op::hash) return;
    first_.resize(graph_.slots());
    if (first_[id].number == graph_[id].number) return reached(id, ref);
    first_[id] = {graph_[id].number, subject_.identity_hash(heap_, ref)};
  }

  void reached(ObjectId id, tenure_ref ref) override {
    if (!graph_[id].hashed) return;
    const std::uint32_t hash = subject_.identity_hash(heap_, ref);
    if (hash == first_[id].hash) return;
    breach(Rule::hash_stable, "the identity hash of " + graph_.describe(id),
           fmt::format("{:#x}", first_[id].hash), fmt::format("{:#x}", hash));
  }

 private:
  struct Answer {
    ObjectNumber number = no_number;  // since an id is used again
    std::uint32_t hash = 0;
  };
  By<ObjectId, Answer> first_;
};

}  // namespace tenure

// A pinned object does not move.
#pragma once

#include "tenure/properties/checker/oracle.hpp"

namespace tenure {

class Pins final : public Oracle {
 public:
  explicit Pins(Scene& scene) : Oracle(scene, Check::pins) {}

  void used(const Statement& statement, ObjectId id, tenure_ref ref) override {
    if (statement.op == Op::pin && (places_[id] = place_of(id, ref)) == Place{})
      plan_.excuse(Check::pins);
    if (statement.op != Op::unpin) return;
    reached(id, ref);
    places_.erase(id);
  }

  void reached(ObjectId id, tenure_ref ref) override {
    const auto pinned = places_.find(id);
    if (pinned == places_.end()) return;
    const Place now = place_of(id, ref);
    if (now == pinned->second) return;
    breach(Rule::pinned_stays,
           (now.object == pinned->second.object ? "the payload of " : "") + graph_.describe(id),
           "where it was pinned", "at another address");
  }

 private:
  // A reference may be an index that stays while the object moves, so every address counts.
  struct Place {
    std::uint64_t object = 0;
    const void* payload = nullptr;
    bool operator==(const Place&) const = default;
  };

  [[nodiscard]] Place place_of(ObjectId id, tenure_ref ref) const {
    const bool is_handle = subject_.same != nullptr || subject_.release != nullptr;
    const std::uint64_t object = is_handle ? 0 : ref;
    return {subject_.locate != nullptr ? scene_.heap.locate(ref).address : object,
            graph_[id].shape.bytes != 0 ? subject_.payload(heap_, ref) : nullptr};
  }

  std::map<ObjectId, Place> places_;
};

}  // namespace tenure

// A new object has the size that the layout gives it, null references, and no age.
#pragma once

#include "tenure/properties/checker/oracle.hpp"

namespace tenure {

class NewObjects final : public Oracle {
 public:
  explicit NewObjects(Scene& scene) : Oracle(scene, Check::safety) {}

  void born(ObjectId id, tenure_ref ref, const tenure_object* place) override {
    const Object& object = graph_[id];
    if (place != nullptr && plan_.has(Check::layout) && place->size_bytes != object.size) {
      breach(Rule::used_bytes, "the size of " + graph_.describe(id),
             fmt::format("{}, by the declared layout", object.size),
             fmt::to_string(place->size_bytes));
    }
    scene_.inspector.check_null(id, ref, 0);
    // An old space of another kind need not keep ages at all.
    if (place != nullptr && place->age != 0 && plan_.has(Check::policy) &&
        (profile_.claims & TENURE_AGE_THRESHOLD) != 0 &&
        (place->space != TENURE_OLD || profile_.follows_model())) {
      breach(Rule::age_threshold, "the age of the new " + graph_.describe(id), "0",
             fmt::to_string(place->age));
    }
  }
};

}  // namespace tenure

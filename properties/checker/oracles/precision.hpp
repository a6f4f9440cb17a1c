// A full collection leaves exactly the reachable objects.
#pragma once

#include "tenure/properties/checker/oracle.hpp"

namespace tenure {

class Precision final : public Oracle {
 public:
  explicit Precision(Scene& scene) : Oracle(scene, Check::precision) {}

  void looked(const Look& look) override {
    if (look.after != Collection::full || scene_.refused) return;
    const std::size_t kept =
        subject_.snapshot != nullptr ? look.seen.objects.size() : look.usage.objects;
    const std::size_t live = scene_.inspector.live().size();
    const auto& debt = scene_.liveness.debt;
    const std::size_t most = debt ? debt->held.count() + scene_.strays : live;
    if (kept >= live && kept <= most) return;
    breach(kept > live ? Rule::no_garbage_after_full : Rule::no_live_object_lost,
           "the number of objects after a full collection",
           most == live
               ? fmt::format("{}, those that are reachable", live)
               : fmt::format(
                     "from the {} that are reachable to the {} that pins and finalizers may hold",
                     live, most),
           fmt::to_string(kept));
  }
};

}  // namespace tenure

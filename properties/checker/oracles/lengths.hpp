// A live object has as many references and bytes as the program gave it.
#pragma once

#include "tenure/properties/checker/oracle.hpp"

namespace tenure {

class Lengths final : public Oracle {
 public:
  explicit Lengths(Scene& scene)
      : Oracle(scene, Check::safety, scene.heap.subject.measure != nullptr) {}

  void reached(ObjectId id, tenure_ref ref) override {
    tenure_shape real{};
    subject_.measure(heap_, ref, &real);
    if (real.refs == graph_[id].shape.refs && real.bytes == graph_[id].shape.bytes) return;
    throw Breach{{Rule::no_live_object_lost,
                  scene_.inspector.way_to(id),
                  graph_.describe(id),
                  fmt::format("an object of {} references and {} bytes", real.refs, real.bytes),
                  {},
                  {},
                  scene_.inspector.site_of(scene_.inspector[id].origin)}};
  }
};

}  // namespace tenure

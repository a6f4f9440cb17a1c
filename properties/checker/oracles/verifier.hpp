// The runtime's own verifier has no complaint after a collection.
#pragma once

#include "tenure/properties/checker/oracle.hpp"
#include "tenure/scenario/text/characters.hpp"

namespace tenure {

class OwnVerifier final : public Oracle {
 public:
  explicit OwnVerifier(Scene& scene) : Oracle(scene, Check::verifier) {}

  void ended(const Ending& ending) override {
    const Op op = ending.statement.op;
    const bool collected = ending.step.seen.collected || op == Op::gc_minor || op == Op::gc_full;
    const char* const said =
        collected && plan_.has(Check::looks) ? subject_.verify(heap_) : nullptr;
    if (said == nullptr) return;
    const std::string complaint = text::harmless(said, 400);
    throw Breach{{.rule = Rule::heap_verifies,
                  .what = "the answer of verify()",
                  .expected = "no complaint",
                  .actual = complaint,
                  .frame = gist_of(complaint)}};
  }
};

}  // namespace tenure

// The runtime's own verifier has no complaint after a collection.
#pragma once

#include <bit>

#include "tenure/properties/checker/oracle.hpp"
#include "tenure/scenario/text/characters.hpp"

namespace tenure {

class OwnVerifier final : public Oracle {
 public:
  explicit OwnVerifier(Scene& scene) : Oracle(scene, Check::verifier) {}

  void ended(const Ending& ending) override {
    const Op op = ending.statement.op;
    const bool collected = ending.step.seen.collected || op == Op::gc_minor || op == Op::gc_full;
    if (!collected || !plan_.has(Check::looks)) return;
    // An interpreter's verifier goes through all its own objects too, and would take most of a
    // search.
    if (scene_.options.hasty && profile_.has(TENURE_SLOW) && !std::has_single_bit(++collections_))
      return plan_.excuse(Check::verifier);
    const char* const said = subject_.verify(heap_);
    if (said == nullptr) return;
    const std::string complaint = text::harmless(said, 400);
    throw Breach{{.rule = Rule::heap_verifies,
                  .what = "the answer of verify()",
                  .expected = "no complaint",
                  .actual = complaint,
                  .frame = gist_of(complaint)}};
  }

 private:
  std::uint64_t collections_ = 0;
};

}  // namespace tenure

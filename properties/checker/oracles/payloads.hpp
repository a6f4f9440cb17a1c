// A payload starts zeroed, and then keeps the pattern that is written into it.
//
// Reading large payloads after every collection would take most of a search's time. So there, one
// that a variable holds has only its ends read, until that variable or the run is about to end.
#pragma once

#include "tenure/properties/checker/oracle.hpp"
#include "tenure/properties/checker/pattern.hpp"

namespace tenure {

class Payloads final : public Oracle {
 public:
  explicit Payloads(Scene& scene) : Oracle(scene, Check::safety) {}

  void born(ObjectId id, tenure_ref ref, const tenure_object* /*place*/) override {
    const std::span<std::byte> payload = payload_of(id, ref);
    if (const auto offset = write_over_zeros(payload, pattern_of(id)))
      not_zeroed(id, payload, *offset);
  }

  void beginning(const Statement& statement) override {
    if (statement.op == Op::resize)
      bytes_before_ = graph_[graph_.value(statement.source)].shape.bytes;
    target_ = statement.target;
    if (target_ >= put_off_.limit() || std::exchange(put_off_[target_], 0) == 0) return;
    const ObjectId id = graph_.value(target_);
    const tenure_ref ref = scene_.heap.root(target_);
    scene_.inspector.check_reference(id, ref, {.variable = target_});
    check(id, payload_of(id, ref), pattern_of(id));
  }

  void used(const Statement& statement, ObjectId id, tenure_ref ref) override {
    if (statement.op == Op::rewrite) {
      const std::span<std::byte> payload = payload_of(id, ref);
      check(id, payload, pattern_of(id, 1));
      write_payload(payload, pattern_of(id));
    } else if (statement.op == Op::resize) {
      const std::span<std::byte> payload = payload_of(id, ref);
      const std::size_t kept = std::min(payload.size(), bytes_before_);
      check(id, payload.first(kept), pattern_of(id));
      if (const auto offset = first_nonzero_byte(payload.subspan(kept)))
        not_zeroed(id, payload, kept + *offset);
      write_payload(payload, pattern_of(id));
    }
  }

  void reached(ObjectId id, tenure_ref ref) override {
    if (graph_[id].shape.bytes == 0) return;
    const std::span<const std::byte> payload = payload_of(id, ref);
    if (payload.size() < large || !put_off(id, payload)) check(id, payload, pattern_of(id));
  }

 private:
  static constexpr std::size_t large = 64 * kib;

  bool put_off(ObjectId id, std::span<const std::byte> payload) {
    const Variable holder = scene_.inspector[id].origin.variable;
    if (!scene_.may_put_off || holder == no_variable || holder == target_ ||
        !has_right_ends(payload, pattern_of(id))) {
      return false;
    }
    put_off_.resize(graph_.roots().size());
    put_off_[holder] = 1;
    return true;
  }

  [[nodiscard]] Pattern pattern_of(ObjectId id, std::uint32_t rewrites_ago = 0) const {
    return tenure::pattern_of(graph_[id], profile_, rewrites_ago);
  }

  [[noreturn]] void not_zeroed(ObjectId id, std::span<std::byte> payload,
                               std::size_t offset) const {
    throw Breach{wrong_byte(Rule::new_object_zeroed, id, offset, {}, payload[offset])};
  }

  void check(ObjectId id, std::span<const std::byte> payload, Pattern pattern) const {
    if (const auto offset = first_wrong_byte(payload, pattern))
      changed(id, payload, *offset, pattern);
  }

  [[nodiscard]] std::span<std::byte> payload_of(ObjectId id, tenure_ref ref) const {
    if (graph_[id].shape.bytes == 0) return {};
    auto* bytes = static_cast<std::byte*>(subject_.payload(heap_, ref));
    if (bytes != nullptr) return {bytes, graph_[id].shape.bytes};
    breach(Rule::payload_intact, "payload() of " + graph_.describe(id), "a pointer", "NULL");
  }

  [[nodiscard]] Violation wrong_byte(Rule rule, ObjectId id, std::size_t offset, std::byte expected,
                                     std::byte actual) const {
    return {rule,
            fmt::format("byte {} of {}", offset, graph_.describe(id)),
            fmt::format("{:#04x}", std::to_integer<int>(expected)),
            fmt::format("{:#04x}", std::to_integer<int>(actual)),
            {},
            {},
            {graph_[id].number}};
  }

  // Often the bytes are sound, and it is the way to them that leads to another object.
  [[noreturn]] void changed(ObjectId id, std::span<const std::byte> payload, std::size_t offset,
                            Pattern pattern) const {
    Violation violation = wrong_byte(Rule::payload_intact, id, offset,
                                     payload_byte(pattern, offset), payload[offset]);
    for (ObjectId other{1}; other < graph_.limit() && violation.reasons.empty(); ++other) {
      const std::size_t shared = std::min<std::size_t>(payload.size(), graph_[other].shape.bytes);
      const bool telling = shared >= 4 || shared == payload.size();
      if (!telling || offset >= shared || graph_[other].number == no_number ||
          first_wrong_byte(payload.first(shared), pattern_of(other))) {
        continue;
      }
      violation.reasons.push_back(fmt::format("{} leads to the bytes of {}",
                                              scene_.inspector.way_to(id), graph_.describe(other)));
    }
    if (graph_[id].rewrites != 0 && !first_wrong_byte(payload, pattern_of(id, 1))) {
      violation.reasons.emplace_back("it has the bytes from before its last `rewrite`");
    }
    throw Breach{std::move(violation)};
  }

  std::size_t bytes_before_ = 0;   // a `resize`
  Variable target_ = no_variable;  // of the step that is being played
  By<Variable, char> put_off_;
};

}  // namespace tenure

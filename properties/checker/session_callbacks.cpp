// What a subject may ask of the program in the middle of a call: a finalizer, or leave to allocate.
#include <cstring>

#include "tenure/properties/checker/call_names.hpp"
#include "tenure/properties/checker/session.hpp"

namespace tenure {

void Session::on_finalize(std::uint64_t token, tenure_ref object) noexcept {
  if (deferred_) return;
  ++finalizers_running_;
  try {
    if (!may_collect_)
      heap_.impossible(
          fmt::format("it called finalize() from {}, which may not collect", current_call()));
    if (options_.position != nullptr) options_.position->beat();
    heard_ = true;
    fulls_in_a_row_ = 0;
    ObjectId id{static_cast<std::uint32_t>(token)};
    if (id >= graph_.limit() || token_of(id) != token) id = null_object;
    oracles_.tell([&](auto& oracle) { oracle.finalizing(id, *statement_); });
    if (profile_.can(Capability::resurrection)) {
      inspector_.check_around(id, object, {.by = Origin::By::finalizer}, operand_.id);
    }
    if (graph_.ties().finalizers.at(id).statement.target != no_variable) {
      // What the interrupted call has already dropped, the graph does not know yet.
      scene_.liveness.reviving(id, overwrites(statement_->op));
    }
    const Statement finalizer = driver_.graph.finalize(id, *statement_);
    scene_.liveness.changed();
    act(finalizer, object);
  } catch (...) {
    if (!deferred_) deferred_ = std::current_exception();
  }
  --finalizers_running_;
}

void Session::act(const Statement& finalizer, tenure_ref object) {
  if (finalizer.op == Op::finalize_and_assign) write_root(finalizer.target, object);
  if (finalizer.op == Op::finalize_and_store) {
    subject_.store(heap_.heap, read_root(finalizer.target), finalizer.target_index, object);
  }
  // Finalizers that start each other without end would overflow the stack.
  constexpr int deepest = 2;
  if (finalizers_running_ > deepest) return;
  if (finalizer.op != Op::finalize_and_allocate)
    return heap_.steer(deed_of(finalizer), profile_.vocabulary);
  inspector_.admit_strays(1);
  ++scene_.strays;
  const std::uint64_t fulls = heap_.usage().full_collections;
  const tenure_ref stray = heap_.allocate(finalizer.shape);
  if (auto& debt = scene_.liveness.debt)
    debt->had_emergency |= stray == 0 || heap_.usage().full_collections != fulls;
  // If its memory is still another object's, that will show.
  void* const payload =
      stray != 0 && finalizer.shape.bytes != 0 ? subject_.payload(heap_.heap, stray) : nullptr;
  if (payload != nullptr) std::memset(payload, 0xA5, finalizer.shape.bytes);
}

bool Session::may_allocate() noexcept {
  if (refusals_ == 0 || !may_refuse_ || finalizers_running_ != 0) return true;
  if (grants_ != 0) {
    --grants_;
    return true;
  }
  --refusals_;
  scene_.refused = true;
  return false;
}

}  // namespace tenure

#include "tenure/properties/checker/follow/replay.hpp"

#include <limits>
#include <utility>

#include "tenure/properties/checker/follow/compare.hpp"
#include "tenure/properties/checker/follow/orders.hpp"

namespace tenure::following {

std::optional<Violation> Replay::run() {
  const auto& [config, graph, locks, step, hides_order] = situation_;
  Heap& heap = candidate_.heap;
  const auto placed = advance({config, graph, heap, trace_, *this}, step.op, step.fresh);
  if (violation_) return std::move(violation_);
  const Comparison comparison{config, graph, trace_, step};
  if (report() != nullptr)
    return comparison.of_collection(heap, std::nullopt, collections_, report());
  return comparison.of_step(heap, placed, collections_ > 0);
}

void Replay::arrange(std::vector<Cell>& survivors) {
  const auto& [config, graph, locks, step, hides_order] = situation_;
  const Order order{config, graph, candidate_.heap, step, seen(), choices_};
  has_lost_order |= hides_order && had_orders_;
  had_orders_ |= survivors.size() > 1;
  if (hides_order) return order.hidden_to_space(survivors);
  const bool unswapped = report() != nullptr && report()->kind == Collection::failed_minor &&
                         config.rules.failed_promotion == FailedPromotion::stay;
  order.shown_to_space(survivors, unswapped ? Space::to : Space::from);
}

void Replay::arrange_promotions(std::vector<Cell>& rest) {
  const auto& [config, graph, locks, step, hides_order] = situation_;
  const Order order{config, graph, candidate_.heap, step, seen(), choices_};
  hides_order ? order.hidden_old(rest) : order.shown_old(rest);
}

Bytes Replay::expected_promotion(Bytes by_average) {
  has_read_average = true;
  if (!candidate_.is_doubtful) return by_average;
  return recall(false) ? std::numeric_limits<Bytes>::max() : 0;
}

// With no collection, all that can have been asked is whether a death march goes on.
bool Replay::recall(bool by_count) {
  if (!candidate_.is_doubtful) return by_count;
  has_guessed = true;
  return !situation_.step.seen.collected || choices_.pick(2) == 1;
}

bool Replay::still_locked(ObjectId id) {
  if (!situation_.locks.may_have_monitor(id)) return false;
  if (seen_aged_.empty()) {
    seen_aged_.resize(situation_.graph.slots());
    for (const Placement& object : seen().objects) seen_aged_[object.id] = object.age != 0 ? 1 : 0;
  }
  return seen_aged_[id] != 0;
}

void Replay::collected(Collection kind, const Heap& heap) {
  const auto& [config, graph, locks, step, hides_order] = situation_;
  if (step.reports && !violation_) {
    violation_ =
        Comparison{config, graph, trace_, step}.of_collection(heap, kind, collections_, report());
  }
  ++collections_;
  seen_aged_.clear();
}

const Marks& Replay::live(const Graph& graph) {
  return situation_.step.live != nullptr ? *situation_.step.live : Witness::live(graph);
}

const Report* Replay::report() const {
  const auto& reports = situation_.step.reports;
  return reports && collections_ < reports->size() ? &(*reports)[collections_] : nullptr;
}

const Observation& Replay::seen() const {
  return report() != nullptr ? report()->seen : situation_.step.seen;
}

}  // namespace tenure::following

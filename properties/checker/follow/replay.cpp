#include "tenure/properties/checker/follow/replay.hpp"

#include <utility>

#include "tenure/model/serial/rules.hpp"
#include "tenure/properties/checker/follow/compare.hpp"

namespace tenure::following {
namespace {

// Gives the model the collector's choices, and holds it to each reported collection.
class Replay final : public Witness {
 public:
  Replay(const Situation& situation, Candidate& candidate, Trace& trace,
         std::span<const Cell> order, Leanings leanings)
      : situation_(situation),
        heap_(candidate.heap),
        average_(candidate.average ? &*candidate.average : nullptr),
        trace_(trace),
        comparison_{situation.config, situation.graph, trace, situation.step},
        order_(order),
        leanings_(leanings) {}

  Replayed run() {
    if (average_ != nullptr) {
      lean([this] {
        Trace unread{.wanted = false};
        return serial::promotion_guarantee(
            {situation_.config, situation_.graph, heap_, unread, *this});
      });
    }
    const std::optional<Space> placed =
        advance({situation_.config, situation_.graph, heap_, trace_, *this}, situation_.step.op,
                situation_.step.fresh);
    if (open_ != 0 && !trace_.has(Outcome::guarantee_risked) &&
        !trace_.has(Outcome::guarantee_refused)) {
      open_ &= ~Leanings{1};  // the step never asked
    }
    if (violation_) return {std::move(violation_), open_};
    if (report() != nullptr) {
      return {comparison_.of_collection(heap_, std::nullopt, collections_, report()), open_};
    }
    return {comparison_.of_step(heap_, placed, collections_ > 0), open_};
  }

  // Copies by address, then the promoted by address, then the rest. If any order gave the observed
  // outcome then this one does, since free space only shrinks while a collection runs.
  void arrange(std::vector<Cell>& survivors) override {
    if (!order_.empty()) return survivors.assign(order_.begin(), order_.end());
    if (survivors.size() < 2) return;
    const std::vector<Cell> unordered = survivors;
    By<ObjectId, const Cell*> waiting(situation_.graph.slots());
    for (const Cell& cell : unordered) waiting[cell.id] = &cell;
    survivors.clear();
    const auto take = [&](ObjectId id) {
      if (waiting[id] != nullptr) survivors.push_back(*std::exchange(waiting[id], nullptr));
    };
    const bool unswapped = report() != nullptr && report()->kind == Collection::failed_minor &&
                           situation_.config.rules.failed_promotion == FailedPromotion::stay;
    for (const Space space : {unswapped ? Space::to : Space::from, Space::old}) {
      for (const Placement& object : seen().objects) {
        if (object.space == space) take(object.id);
      }
    }
    for (const Cell& cell : unordered) take(cell.id);
  }

  const Marks& live(const Graph& graph) override {
    return situation_.step.live != nullptr ? *situation_.step.live : Witness::live(graph);
  }

  bool still_locked(ObjectId id) override {
    if (!situation_.locks.may_have_monitor(id)) return false;
    if (seen_aged_.empty()) {
      seen_aged_.resize(situation_.graph.slots());
      for (const Placement& object : seen().objects) {
        seen_aged_[object.id] = object.age != 0 ? 1 : 0;
      }
    }
    return seen_aged_[id] != 0;
  }

  void collected(Collection kind, const Heap& heap) override {
    if (situation_.step.reports && !violation_) {
      violation_ = comparison_.of_collection(heap, kind, collections_, report());
    }
    ++collections_;
    seen_aged_.clear();
    if (average_ == nullptr) return;
    // The model takes at most one sample for each collection.
    if (heap.promotions.samples != given_.samples) {
      const Bytes promoted = heap.promotions.total - given_.total;
      average_->sample({promoted, promoted}, situation_.config.tuning);
    }
    given_ = heap.promotions;
    if (kind == Collection::full)
      lean([this] {
        return heap_.tight =
                   serial::is_tight({situation_.config, situation_.graph, heap_, trace_, *this});
      });
  }

 private:
  // Gives the heap one end of the average's range, and leaves `decide` called with that end.
  template <class Decide>
  void lean(Decide decide) {
    const Leanings bit = std::exchange(next_bit_, next_bit_ << 1);
    const bool high = (leanings_ & bit) != 0;
    heap_.promotions = high ? average_->lowest() : average_->highest();
    const bool by_other_end = decide();
    given_ = heap_.promotions = high ? average_->highest() : average_->lowest();
    if (decide() != by_other_end) open_ |= bit;
  }

  [[nodiscard]] const Report* report() const {
    const auto& reports = situation_.step.reports;
    return reports && collections_ < reports->size() ? &(*reports)[collections_] : nullptr;
  }
  [[nodiscard]] const Observation& seen() const {
    return report() != nullptr ? report()->seen : situation_.step.seen;
  }

  const Situation& situation_;
  Heap& heap_;
  AverageRange* average_;
  Trace& trace_;
  const Comparison comparison_;
  std::span<const Cell> order_;
  std::size_t collections_ = 0;
  Marks seen_aged_;  // after the running collection; filled when it is first needed
  std::optional<Violation> violation_;

  Leanings leanings_;
  Leanings next_bit_ = 1;
  Leanings open_ = 0;
  Promotions given_;  // the heap's, before its next sample
};

}  // namespace

Replayed replay(const Situation& situation, Candidate& candidate, Trace& trace,
                std::span<const Cell> order, Leanings leanings) {
  return Replay(situation, candidate, trace, order, leanings).run();
}

}  // namespace tenure::following

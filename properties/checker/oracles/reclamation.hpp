// Garbage does go. The bounds are wide, since a collector may fragment, round up, and guess at
// pointers: only one that keeps a share of all that it ever allocated can pass them. A slow leak
// shows sooner in a steady cycle.
#pragma once

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "tenure/properties/checker/oracle.hpp"
#include "tenure/properties/checker/oracles/steady_cycle.hpp"

namespace tenure {

class Reclamation final : public Oracle {
 public:
  explicit Reclamation(Scene& scene) : Oracle(scene, Check::steady_memory) {
    const Capacities own = capacities_in(scene.usage);
    capacities_ = own.old != 0 ? own : scene.config.capacities;
  }

  void born(ObjectId id, tenure_ref /*ref*/, const tenure_object* /*place*/) override {
    const Shape shape = graph_[id].shape;
    most_refs_ = std::max(most_refs_, shape.refs);
    most_bytes_ = std::max(most_bytes_, shape.bytes);
    // What has been allocated may all be live, until it is enough to be worth finding out.
    if (live_ + unsorted_ + generous_size(shape) > peak_ &&
        unsorted_ > live_ / 8 + graph_.roots().size())
      sort_out();
    unsorted_ += generous_size(shape);
    allocated_ += generous_size(shape);
    uncollected_ += generous_size(shape);
    most_uncollected_ = std::max(most_uncollected_, uncollected_);
    peak_ = std::max(peak_, live_ + unsorted_);
  }

  void looked(const Look& look) override {
    live_ = unsorted_ = 0;
    Bytes payloads = 0;
    for (const ObjectId id : scene_.inspector.live()) {
      payloads += graph_[id].shape.bytes;
      live_ += generous_size(graph_[id].shape);
      if (graph_[id].is_weak) live_ += Bytes{64} * graph_.ties().tables.at(id).size;
    }
    walked_at_ = scene_.driver.steps;
    note_floating_garbage(look.usage);
    if (look.after != Collection::full || scene_.refused) return;
    if (look.usage.footprint_bytes < payloads) doubt_footprint();
    // A heap need never shrink. It may have doubled to hold that garbage, and have two halves.
    check_bound(look.usage.footprint_bytes, std::max(least_slack, 4 * most_uncollected_));
  }

  void ended(const Ending& ending) override {
    most_held_ = std::max(most_held_, scene_.usage.footprint_bytes);
    if (most_held_ == 0 && allocated_ > least_slack / 4)
      scene_.heap.impossible("it has TENURE_RECLAIMS, but usage() leaves footprint_bytes at 0");
    most_uncollected_ = std::max(most_uncollected_, uncollected_ += scene_.pressed);
    if (ending.step.seen.collected) uncollected_ = 0;
    if (most_held_ == first_footprint_ && most_held_ < uncollected_ / 16) doubt_footprint();
    check_bound(scene_.usage.footprint_bytes, most_slack);
    if (!plan_.has(Check::bounded_memory)) {
      // Only a walk counts what ephemerons hold as live.
      if (walked_at_ != scene_.driver.steps) return;
    } else if (ending.step.seen.out_of_memory && ending.step.fresh != null_object &&
               !scene_.refused) {
      check_out_of_memory(ending);
    }
    if (ending.statement.op == Op::gc_full) check_growth(cycles_[&ending.statement]);
  }

 private:
  static constexpr Bytes least_slack = 4 * mib;
  // Left to itself, a collector may let garbage pile up to a limit of its own, which in Ruby grows
  // to 160M whatever is live.
  static constexpr Bytes most_slack = 256 * mib;

  void check_bound(Bytes footprint, Bytes slack) const {
    const Bytes bound =
        first_footprint_ + capacities_.total() + slack + 16 * peak_ + most_floating_;
    if (footprint <= bound || !plan_.has(Check::bounded_memory)) return;
    throw Breach{{Rule::bounded_heap,
                  fmt::format("the footprint, with never over {} bytes live", peak_),
                  fmt::format("at most {}", bound),
                  fmt::to_string(footprint),
                  {"if the collector is built to hold that much, give it in capacity_bytes"}}};
  }

  // A footprint that leaves out memory hides any leak there.
  void doubt_footprint() {
    if (!std::exchange(is_footprint_doubted_, true)) plan_.excuse(Check::footprint);
  }

  void sort_out() {
    live_ = unsorted_ = 0;
    for (const ObjectId id : graph_.list_reachable()) live_ += generous_size(graph_[id].shape);
  }

  // What survives a minor collection may stay until a full one, and a heap need never shrink.
  void note_floating_garbage(const tenure_usage& usage) {
    if (std::exchange(minors_, usage.minor_collections) != usage.minor_collections)
      floating_ += std::min(live_, allocated_ - std::exchange(allocated_at_minor_, allocated_));
    most_floating_ = std::max(most_floating_, floating_);
    if (std::exchange(fulls_, usage.full_collections) != usage.full_collections) floating_ = 0;
  }

  void check_growth(SteadyCycle& cycle) const {
    const Bytes footprint = scene_.usage.footprint_bytes;
    const auto growth = cycle.end_round(allocated_, footprint, live_);
    // A collector may use up the heap that it was given before it reuses any.
    if (!growth || footprint <= first_footprint_ + capacities_.total()) return;
    breach(Rule::bounded_heap,
           fmt::format("the growth of the footprint from round {} to round {} of this loop, while "
                       "the live bytes went from {} to {}",
                       growth->from.number, growth->to.number, growth->from.live, growth->to.live),
           fmt::format("at most {}", growth->allowed),
           fmt::format("{}, and not slowing", footprint - growth->from.footprint));
  }

  // However the live objects are spread, one of the gaps between them is large enough, also for a
  // collector that wants room for its whole nursery before it collects.
  void check_out_of_memory(const Ending& ending) const {
    const ObjectId refused = ending.step.fresh;
    // A collector may limit the size of an object, so only a shape within one that it took counts.
    const Shape shape = graph_[refused].shape;
    if (shape.refs > most_refs_ || shape.bytes > most_bytes_) return;
    if (shape.refs != 0 && shape.bytes != 0) return;
    // An object may pin a whole page, and a conservative collector may keep one that has died.
    const Bytes largest =
        std::max(generous_size({Kind::instance, most_refs_, most_bytes_}), 16 * kib);
    // Its heap may be smaller than the scenario's.
    const Bytes room = most_held_ != 0 ? std::min(most_held_, capacities_.old) : capacities_.old;
    const std::size_t objects = scene_.inspector.live().size();
    if (largest + capacities_.eden + capacities_.survivor > room / 4 / (objects + 1)) return;
    // One of a runtime's own types is made of parts, and it may be unable to collect between them.
    if (ending.statement.word != no_word && ending.full_collections == 0)
      return plan_.excuse(Check::refusals);
    breach(Rule::bounded_heap,
           fmt::format("{}, with {} objects live in {} bytes", graph_.describe(refused), objects,
                       room),
           "allocated", "out of memory");
  }

  std::uint64_t walked_at_ = 0;  // the step
  Capacities capacities_;
  std::uint64_t minors_ = 0;
  std::uint64_t fulls_ = 0;
  Bytes allocated_at_minor_ = 0;
  Bytes floating_ = 0;  // at most, since the last full collection
  Bytes most_floating_ = 0;
  Bytes first_footprint_ = scene_.usage.footprint_bytes;
  Bytes most_held_ = 0;  // the largest footprint
  Bytes live_ = 0;
  Bytes unsorted_ = 0;  // allocated since the live objects were last counted
  Bytes peak_ = 0;
  Bytes allocated_ = 0;
  Bytes uncollected_ = 0;  // allocated since the last collection
  Bytes most_uncollected_ = 0;
  bool is_footprint_doubted_ = false;
  std::map<const Statement*, SteadyCycle> cycles_;  // by the `gc full` that ends a round
  std::uint32_t most_refs_ = 0;                     // of any object that it allocated
  std::uint32_t most_bytes_ = 0;
};

}  // namespace tenure

#include <span>

#include "tenure/model/serial/rules.hpp"

namespace tenure::serial {
namespace {

// Puts back the bottom of old with its short dead runs left in place, which saves moving the
// objects above them. Returns how many cells that took care of.
std::size_t keep_dead_wood(const Run& run, std::span<const Cell> old, const Marks& live,
                           Bytes budget) {
  std::size_t next = 0;
  while (budget > 0 && next < old.size()) {
    if (live[old[next].id] != 0) {
      run.heap.place(Space::old, old[next++]);
      continue;
    }
    Bytes dead_run = 0;
    for (; next < old.size() && live[old[next].id] == 0; ++next) dead_run += old[next].size;
    if (!run.trace.ask({Question::dead_run_stays, dead_run, Relation::at_most, budget})) break;
    budget -= dead_run;
    run.heap.place(Space::old, {.size = dead_run});
    run.trace.note(Outcome::dead_wood_left, null_object, dead_run);
  }
  return next;
}

}  // namespace

bool is_tight(const Run& run) {
  if (run.heap.used[Space::eden] == 0) return false;
  Trace unreported{.wanted = false};
  switch (run.config.rules.flow) {
    case Flow::simple:
      return false;
    case Flow::escalating:
      return !promotion_guarantee({run.config, run.graph, run.heap, unreported, run.witness});
    case Flow::direct:
      return true;
  }
  return false;
}

Bytes dead_wood_budget(const Config& config, std::uint64_t nth) {
  switch (config.rules.dead_wood) {
    case DeadWood::off:
      return 0;
    case DeadWood::on:
      if (nth % config.tuning.always_compact_count == 0) return 0;
      return round_down(config.capacities.old * config.tuning.dead_wood_percent / 100, word_bytes);
  }
  return 0;
}

void collect_full(const Run& run, Outcome cause) {
  const Config& config = run.config;
  Heap& heap = run.heap;
  const Heap before = start_compaction(run, cause);
  const Marks& live = run.witness.live(run.graph);

  const bool last_ditch =
      cause == Outcome::full_as_last_resort && config.rules.flow != Flow::simple;
  const std::size_t unmoved =
      keep_dead_wood(run, before.cells[Space::old], live,
                     last_ditch ? 0 : dead_wood_budget(config, heap.full_collections));

  const Space* destination = sliding_order.data();
  for (const Space source : sliding_order) {
    for (const Cell& cell :
         std::span(before.cells[source]).subspan(source == Space::old ? unmoved : 0)) {
      if (live[cell.id] == 0) continue;
      // The destination never goes back, even if a later object would fit the gap that it left.
      while (*destination != source &&
             !run.trace.ask({Question::slide_fits, cell.size, Relation::at_most,
                             run.free_in(*destination), cell.id})) {
        ++destination;
      }
      heap.place(*destination, cell);
      if (source == Space::old) continue;
      run.trace.note(*destination == Space::old ? Outcome::moved_to_old : Outcome::left_young,
                     cell.id, static_cast<std::uint64_t>(*destination));
    }
  }

  switch (config.rules.full_ages) {
    case FullAges::keep:
      break;
    case FullAges::reset:
      for (const Space space : all_spaces) {
        for (Cell& cell : heap.cells[space]) reset_age(run, cell);
      }
  }
  if (config.rules.flow == Flow::direct) {
    const Bytes old_before = before.used[Space::old];
    heap.promotions.sample(std::max(heap.used[Space::old], old_before) - old_before, config.tuning);
  }
  heap.tight = is_tight(run);
  // No pause asks the guarantee while the heap is tight, so this is where it refuses.
  if (heap.tight && config.rules.flow == Flow::escalating && heap.used[Space::to] != 0) {
    run.trace.note(Outcome::to_space_not_empty, null_object, heap.used[Space::to]);
  }
  if (heap.tight) run.trace.note(Outcome::became_tight);
  end_collection(run, Collection::full);
}

}  // namespace tenure::serial

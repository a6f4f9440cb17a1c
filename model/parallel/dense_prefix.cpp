// The dense prefix is the bottom of old that is not worth compacting. It ends with a region.
#include <algorithm>
#include <cmath>
#include <numbers>
#include <numeric>

#include "tenure/model/parallel/rules.hpp"

namespace tenure::parallel {
namespace {

struct Regions {
  Regions(const Config& config, const Heap& heap, const Marks& marks)
      : used(heap.used[Space::old]), dead_below(used / region_size + 2) {
    Bytes at = config.resident;
    for (const Cell& cell : heap.cells[Space::old]) {
      const Bytes end = at + cell.size;
      while (marks[cell.id] == 0 && at < end) {
        const Bytes part = std::min(end, round_up(at + 1, region_size)) - at;
        dead_below[at / region_size + 1] += part;
        at += part;
      }
      at = end;
    }
    std::partial_sum(dead_below.begin(), dead_below.end(), dead_below.begin());
    live = used - dead_below.back();
  }

  // The most whole regions that hold no more than this many dead bytes.
  [[nodiscard]] std::size_t most_with(Bytes dead) const {
    return std::upper_bound(dead_below.begin(), dead_below.end() - 1, dead) - dead_below.begin() -
           1;
  }

  Bytes used;
  Bytes live = 0;
  std::vector<Bytes> dead_below;  // the start of each region
};

// The emptier old is, the more dead wood it can afford, along a bell curve.
Bytes affordable_dead_wood(const Config& config, const Regions& old) {
  const auto bell = [](double density) {
    constexpr double deviation = 0.8;
    const double distance = (density - 0.5) / deviation;
    return 1 / (std::sqrt(2 * std::numbers::pi) * deviation) * std::exp(-0.5 * distance * distance);
  };
  const auto capacity = static_cast<double>(config.capacities.old);
  const double share = bell(static_cast<double>(old.live) / capacity) - bell(1) +
                       config.tuning.dead_wood_percent / 100.0;
  const auto words = static_cast<Bytes>(capacity / word_bytes * std::max(share, 0.0));
  return std::min(words * word_bytes, old.used - old.live);
}

// Of the prefixes that old can afford, the one that frees the most for the work that it leaves.
std::size_t best_until_21(const Config& config, const Regions& old) {
  const std::size_t least = std::min(old.most_with(0), (old.live - 1) / region_size);
  // The JVM's bisection, which may stop a region to either side of the limit.
  const Bytes limit = affordable_dead_wood(config, old);
  std::size_t end = least;
  for (std::size_t high = (old.used - 1) / region_size; end < high;) {
    const std::size_t middle = (end + high) / 2;
    if (middle > end && old.dead_below[middle] > limit) {
      high = middle - 1;
    } else if (old.dead_below[middle] < limit) {
      end = middle + 1;
    } else {
      end = high = middle;
    }
  }
  std::size_t best = least;
  double best_score = 0;
  for (std::size_t regions = least; regions < end; ++regions) {
    const Bytes staying = regions * region_size - old.dead_below[regions];
    const auto freed = static_cast<double>(old.used - old.live - old.dead_below[regions]);
    const double score =
        freed / (static_cast<double>(staying) + 1.25 * static_cast<double>(old.live - staying));
    if (score <= best_score) continue;
    best = regions;
    best_score = score;
  }
  return best;
}

}  // namespace

std::optional<Bytes> dense_prefix(const Run& run, const Heap& before, const Marks& live) {
  const Config& config = run.config;
  Bytes all_live = config.resident;
  for (const Space space : all_spaces) {
    for (const Cell& cell : before.cells[space]) all_live += live[cell.id] != 0 ? cell.size : 0;
  }
  if (all_live > config.capacities.old ||
      run.witness.recall(before.since_thorough >= config.tuning.compaction_interval)) {
    return std::nullopt;
  }
  const Regions old(config, before, live);
  if (config.jdk <= 21) {
    if (run.heap.full_collections == first_thorough) return std::nullopt;
    return old.live == 0 ? 0 : best_until_21(config, old) * region_size;
  }
  if (old.most_with(0) == old.used / region_size) return std::nullopt;
  return old.most_with(config.capacities.old * config.tuning.dead_wood_percent / 100) * region_size;
}

}  // namespace tenure::parallel

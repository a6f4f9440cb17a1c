#include "tenure/properties/checker/follow/bounds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "tenure/properties/checker/follow/compare.hpp"

namespace tenure::following {
namespace {

// One way for the step to have come to its first full collection.
struct Way {
  std::optional<Collection> minor;
  ByteRange promoted;
  ByteRange first_wood;     // that the first full collection left
  std::vector<Cell> young;  // the live ones, in sliding order and at their final ages
};

class Bounds {
 public:
  Bounds(const Hindsight& hindsight, const Candidate& before, const Openings& openings)
      : hindsight_(hindsight),
        config_(hindsight.config),
        seen_(hindsight.step.seen),
        before_(before),
        openings_(openings),
        fulls_(hindsight.full_collections_since(before.heap)),
        outlook_(hindsight, before, false) {}

  [[nodiscard]] Way without_minor() const {
    Way way{.first_wood = outlook_.left({})};
    for (const Space space : {Space::eden, Space::from, Space::to}) {
      for (const Cell& cell : before_.heap.cells[space]) {
        if (hindsight_.live[cell.id] == 0) continue;
        way.young.push_back({cell.id, hindsight_.age_after_full(cell), cell.size});
      }
    }
    return way;
  }

  [[nodiscard]] std::optional<Way> by_minor(const HiddenMinor& minor, bool failed) const {
    std::optional<Way> way;
    for (const Prospect& prospect : minor.prospects) {
      if (prospect.failed != failed) continue;
      const ByteRange wood = minor.dead_wood(failed).left(prospect.dead_promoted);
      if (!way) {
        way = {failed ? Collection::failed_minor : Collection::minor, prospect.promoted, wood,
               minor.live};
        for (Cell& cell : way->young) cell.age = hindsight_.age[cell.id];
      }
      way->promoted = way->promoted.hull(prospect.promoted);
      way->first_wood = way->first_wood.hull(wood);
    }
    return way;
  }

  // Builds the heap that this way leads to, and compares it with what was seen.
  std::optional<Violation> follow(const Way& way, Candidates& found) const {
    const std::uint64_t fulls = full_collections(way);
    const Bytes wood =
        fulls == 1 ? std::clamp(hindsight_.dead_wood, way.first_wood.least, way.first_wood.most)
                   : 0;
    Candidate after{slid(way, wood)};
    Heap& heap = after.heap;
    if (heap.used[Space::to] > config_.capacities.survivor) {
      return Violation{Rule::used_bytes, "the bytes that sliding leaves in to-space",
                       fmt::format("at most {}", config_.capacities.survivor),
                       fmt::to_string(heap.used[Space::to])};
    }
    heap.full_collections += fulls;
    heap.minor_collections += way.minor ? 1 : 0;
    if (way.minor == Collection::minor) heap.threshold = seen_.threshold;
    const AverageRange average = average_after(way, fulls, heap);
    after.average = average;
    after.dead_wood_in_doubt = before_.dead_wood_in_doubt || wood > outlook_.dead;

    auto with_lowest = finish(after, average.lowest(), found);
    const bool highest_agrees = !finish(after, average.highest(), found);
    return highest_agrees ? std::nullopt : with_lowest;
  }

 private:
  bool is_tight(Heap& heap) const {
    Trace unread;
    Witness none;
    return serial::is_tight({config_, hindsight_.graph, heap, unread, none});
  }

  // The number that was seen if it is possible, and else the one that is.
  [[nodiscard]] std::uint64_t full_collections(const Way& way) const {
    const bool has_last_resort =
        hindsight_.step.op == Op::allocate && config_.rules.flow != Flow::simple &&
        !(way.minor == Collection::minor && hindsight_.success_leaves_last_resort());
    if (!has_last_resort) return 1;
    return seen_.out_of_memory || (fulls_ == 2 && !first_full_makes_room(way)) ? 2 : 1;
  }

  // Less dead wood never pushes more into Eden, unless the young objects spill past it.
  [[nodiscard]] bool first_full_makes_room(const Way& way) const {
    Heap heap = slid(way, way.first_wood.most);
    Trace unread{.wanted = false};
    const bool known = way.first_wood.least == way.first_wood.most;
    heap.promotions = first_average(way).lowest();
    heap.tight = known && is_tight(heap);
    const std::optional<Space> space = eden_first(config_, heap, hindsight_.request, true, unread);
    const bool none_past_eden = heap.used[Space::from] + heap.used[Space::to] == 0;
    return space &&
           (known || (none_past_eden && (space == Space::eden || heap.used[Space::eden] == 0)));
  }

  [[nodiscard]] Heap slid(const Way& way, Bytes wood) const {
    Heap heap = before_.heap;
    for (const Space space : all_spaces) heap.clear(space);
    heap.used[Space::old] = config_.resident;
    Bytes run = 0;
    const auto leave_wood = [&](Bytes bytes) {
      if (bytes != 0) heap.place(Space::old, {.size = bytes});
      wood -= bytes;
    };
    for (const Cell& cell : before_.heap.cells[Space::old]) {
      if (hindsight_.live[cell.id] == 0) {
        run += cell.size;
        continue;
      }
      leave_wood(std::min(wood, std::exchange(run, 0)));
      heap.place(Space::old, {cell.id, hindsight_.age_after_full(cell), cell.size});
    }
    leave_wood(wood);

    const Space* space = sliding_order.data();
    for (const Cell& cell : way.young) {
      while (*space != sliding_order.back() && cell.size > free_bytes(config_, heap, *space))
        ++space;
      heap.place(*space, cell);
    }
    return heap;
  }

  // When the first full collection starts.
  [[nodiscard]] AverageRange first_average(const Way& way) const {
    AverageRange average = before_.average_range();
    const bool samples_all = config_.rules.flow == Flow::escalating;
    if (way.minor == Collection::minor || (samples_all && (way.minor || openings_.refused))) {
      average.sample(way.promoted, config_.tuning);
    }
    return average;
  }

  // Under the direct flow, each full collection is sampled for what it added to old.
  [[nodiscard]] AverageRange average_after(const Way& way, std::uint64_t fulls,
                                           const Heap& after) const {
    AverageRange average = first_average(way);
    if (config_.rules.flow != Flow::direct) return average;
    const Bytes at_start = before_.heap.used[Space::old];
    ByteRange old{at_start + way.promoted.least, at_start + way.promoted.most};
    const auto grow_to = [&](ByteRange next) {
      average.sample({excess(next.least, old.most), excess(next.most, old.least)}, config_.tuning);
      old = next;
    };
    if (fulls == 2) {
      // With more dead wood, old may be short of the object that no longer fits, and no more.
      const Bytes with_least = slid(way, way.first_wood.least).used[Space::old];
      Bytes largest = 0;
      for (const Cell& cell : way.young) largest = std::max(largest, cell.size);
      const Bytes more = way.first_wood.most - way.first_wood.least;
      const Bytes capacity = config_.capacities.old;
      grow_to({more == 0 ? with_least : std::min(with_least, excess(capacity, largest)),
               std::min(capacity, with_least + more)});
    }
    grow_to({after.used[Space::old], after.used[Space::old]});
    return average;
  }

  // Places the new object. Whether the heap is tight can hang on the average.
  std::optional<Violation> finish(Candidate after, const Promotions& promotions,
                                  Candidates& found) const {
    Heap& heap = after.heap;
    heap.promotions = promotions;
    heap.tight = is_tight(heap);
    Trace trace;
    trace.note(Outcome::full_on_request);
    const Request& request = hindsight_.request;
    std::optional<Space> placed;
    if (hindsight_.step.op == Op::allocate) {
      placed = eden_first(config_, heap, request, true, trace);
      if (placed) heap.place(*placed, {.id = request.id, .size = request.size});
      if (!placed) trace.note(Outcome::out_of_memory);
    }
    auto violation =
        Comparison{config_, hindsight_.graph, trace, hindsight_.step}.of_step(heap, placed, true);
    if (!violation) found.add(std::move(after));
    return violation;
  }

  const Hindsight& hindsight_;
  const Config& config_;
  const Observation& seen_;
  const Candidate& before_;
  const Openings& openings_;
  const std::uint64_t fulls_;
  const DeadWoodOutlook outlook_;
};

}  // namespace

void Openings::include(const Trace& replayed) {
  const bool ran_minor = replayed.has(Outcome::minor_started);
  minor |= ran_minor;
  full |= !ran_minor && !replayed.used_after.empty();
  refused |= replayed.has(Outcome::full_by_guarantee);
}

std::optional<Violation> hold_to_bounds(const Hindsight& hindsight, const Candidate& before,
                                        const Openings& openings,
                                        const std::optional<HiddenMinor>& minor,
                                        Candidates& found) {
  const Bounds bounds(hindsight, before, openings);
  std::optional<Violation> breach;
  const auto follow = [&](const std::optional<Way>& way) {
    auto its_breach = way ? bounds.follow(*way, found) : std::nullopt;
    if (!breach) breach = std::move(its_breach);
  };
  if (minor) {
    for (const bool failed : {false, true}) follow(bounds.by_minor(*minor, failed));
  }
  if (openings.full) follow(bounds.without_minor());
  return breach;
}

}  // namespace tenure::following

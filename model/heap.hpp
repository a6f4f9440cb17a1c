// The reference heap: which object is where, and the little else that a policy remembers.
#pragma once

#include <utility>
#include <vector>

#include "tenure/model/tlab.hpp"
#include "tenure/scenario/graph.hpp"
#include "tenure/scenario/observation.hpp"
#include "tenure/scenario/settings.hpp"

namespace tenure {

// Settings with the sizing worked out.
struct Config {
  explicit Config(const Settings& settings);

  Collector collector;
  std::uint32_t jdk;
  Rules rules;
  Tuning tuning;
  Capacities capacities;
  Bytes resident;

  [[nodiscard]] Bytes capacity(Space space) const {
    if (space == Space::eden) return capacities.eden;
    return space == Space::old ? capacities.old : capacities.survivor;
  }
  [[nodiscard]] std::uint32_t first_threshold() const;
};

// An object in its space. With no id it is a filler: dead wood, or the unused part of a buffer.
struct Cell {
  ObjectId id = null_object;
  std::uint32_t age = 0;
  Bytes size = 0;

  bool operator==(const Cell&) const = default;
};

// What earlier collections promoted, summed up for both variants of the guarantee.
struct Promotions {
  std::uint64_t samples = 0;
  Bytes total = 0;
  float average = 0;
  float deviation = 0;
  float padded = 0;

  void sample(Bytes promoted, const Tuning& tuning, float extra = 0);
  [[nodiscard]] Bytes expected(Guarantee guarantee) const;
  void pad(const Tuning& tuning);
  bool operator==(const Promotions&) const = default;
};

// An average of Promotions after its nth sample.
float running_average(float past, float latest, std::uint64_t nth, const Tuning& tuning);

struct Heap {
  explicit Heap(const Settings& settings);

  BySpace<std::vector<Cell>> cells;  // in address order
  BySpace<Bytes> used;
  std::uint32_t threshold;
  Promotions promotions;
  Tlab tlab;
  // Serial: the last full collection left so little room that allocation may fall through to other
  // spaces. HotSpot 8 to 21 call it "incremental collection failed", and 25 "almost full".
  bool tight = false;
  // These four are Parallel's.
  std::uint32_t death_march = 0;
  std::uint32_t timed_collections = 0;  // the minor ones that UseAdaptiveSizePolicy has measured
  std::uint64_t since_thorough = 0;     // the full collections since one that had no dense prefix
  Promotions direct_to_old;
  std::uint64_t minor_collections = 0;
  std::uint64_t full_collections = 0;

  [[nodiscard]] std::uint64_t collections() const { return minor_collections + full_collections; }
  // A JVM has begun to resize its spaces by measured times, which no model can foresee.
  [[nodiscard]] bool is_resizing() const { return timed_collections >= 5; }
  void place(Space space, Cell cell) {
    cells[space].push_back(cell);
    used[space] += cell.size;
  }
  // Takes a buffer from the top of a space. Returns the index of the filler that is its rest.
  std::size_t open_buffer(Space space, Bytes size) {
    place(space, {.size = size});
    return cells[space].size() - 1;
  }
  void place_in_buffer(Space space, std::size_t& rest, Cell cell) {
    cells[space][rest].size -= cell.size;
    cells[space].insert(cells[space].begin() + static_cast<std::ptrdiff_t>(rest++), cell);
  }
  void swap_survivor_spaces() {
    std::swap(cells[Space::from], cells[Space::to]);
    std::swap(used[Space::from], used[Space::to]);
  }
  void clear(Space space) {
    cells[space].clear();
    used[space] = 0;
  }
  // Marks each id that is in some space, for Graph::keep_only.
  [[nodiscard]] Marks occupants(std::size_t slots) const;
  // Throws std::logic_error unless the invariants hold, as they do between any two steps.
  void check(const Config& config, const Graph& graph) const;

  bool operator==(const Heap&) const = default;
};

inline Bytes free_bytes(const Config& config, const Heap& heap, Space space) {
  return config.capacity(space) - heap.used[space];
}

}  // namespace tenure

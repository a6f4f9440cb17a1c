#include "tenure/model/settings.hpp"

#include <algorithm>

namespace tenure::model {
namespace {

constexpr Bytes grain = 64 * kib;
constexpr Bytes heap_grain = 2 * mib;  // what one page of the card table covers
constexpr Bytes smallest_young = 3 * grain;
constexpr Bytes default_young = 1'310'720;
constexpr Bytes default_old = 5'439'488;

Bytes young_bytes(const Sizing& sizing, Geometry geometry, Bytes heap) {
  if (!sizing.young) {
    const Bytes by_ratio = round_down(heap / (Bytes{sizing.new_ratio} + 1), grain);
    return std::max(by_ratio, default_young);
  }
  const Bytes young =
      std::max(smallest_young, round_down(std::min(*sizing.young, heap - grain), grain));
  const Bytes old = round_down(sizing.old.value_or(default_old), grain);
  if (geometry == Geometry::plain || young + old <= heap) return young;
  const double share = static_cast<double>(heap) / static_cast<double>(young + old);
  const auto shrunk = static_cast<Bytes>(static_cast<double>(young) * share);
  return std::max(smallest_young, round_down(shrunk, grain));
}

}  // namespace

Capacities capacities(const Settings& settings) {
  if (settings.heap) return *settings.heap;
  const Sizing& sizing = settings.sizing;
  const Bytes heap = round_up(sizing.heap, heap_grain);
  const Bytes young = young_bytes(sizing, settings.policy.rules.geometry, heap);
  const Bytes survivor =
      std::max(grain, round_down(young / (Bytes{sizing.survivor_ratio} + 2), grain));
  return {.eden = young - 2 * survivor, .survivor = survivor, .old = heap - young};
}

}  // namespace tenure::model

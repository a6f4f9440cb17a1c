#include "tenure/model/tlab.hpp"

#include <algorithm>

#include "tenure/model/heap.hpp"

namespace tenure {
namespace {

// HotSpot's defaults, each of which has a flag that Tenure refuses.
constexpr Bytes tlabs_in_eden = 50;                           // TLABWasteTargetPercent
constexpr Bytes waste_fraction = 64;                          // TLABRefillWasteFraction
constexpr Bytes waste_increment = 4 * word_bytes;             // TLABWasteIncrement
constexpr Bytes smallest_tlab = 2 * kib;                      // MinTLABSize
constexpr Tuning share_weight{.average_weight_percent = 35};  // TLABAllocationWeight

// The end of a TLAB is never used. It has room for a filler's header, and on JDK 11 for what
// compiled code would prefetch.
Bytes reserve(const Config& config) { return config.jdk == 11 ? 576 : 16; }

Bytes desired_size(const Config& config, Bytes words_of_eden) {
  return std::max(words_of_eden / tlabs_in_eden * word_bytes, smallest_tlab + reserve(config));
}

void sample_share(Tlab& tlab, Bytes part, Bytes whole) {
  const float share = std::min(1.0F, static_cast<float>(part) / static_cast<float>(whole));
  tlab.share = running_average(tlab.share, share, ++tlab.samples, share_weight);
}

// Its rest stays in Eden as waste.
void give_up(Tlab& tlab) {
  tlab.rest.reset();
  tlab.filled = 0;
}

// A new TLAB is made to fit the object, however large that is.
bool replace_tlab(const Config& config, Heap& heap, const Cell& object, Trace& trace) {
  Tlab& tlab = heap.tlab;
  if (tlab.rest && trace.ask({Question::tlab_is_kept, free_in_tlab(config, heap), Relation::above,
                              tlab.waste_limit, object.id})) {
    tlab.waste_limit += waste_increment;
    return false;
  }
  give_up(tlab);
  const Bytes room = free_bytes(config, heap, Space::eden);
  if (!trace.ask({Question::new_tlab_fits, least_tlab(config, object.size), Relation::at_most, room,
                  object.id})) {
    return false;
  }
  tlab.rest = heap.open_buffer(Space::eden, std::min(room, tlab.desired + object.size));
  tlab.waste_limit = round_down(tlab.desired / waste_fraction, word_bytes);
  tlab.was_taken = true;
  return true;
}

}  // namespace

void start_tlab(const Config& config, Heap& heap, Bytes garbage) {
  const Bytes eden = config.capacities.eden;
  heap.tlab.desired = desired_size(config, eden / word_bytes);
  sample_share(heap.tlab, heap.tlab.desired * tlabs_in_eden, eden);
  retire_tlab(config, heap);  // a scenario starts as if a collection had just ended
  Trace unread{.wanted = false};
  if (garbage != 0) allocate_in_tlab(config, heap, {.size = garbage}, unread);
  heap.tlab.allocated = garbage;
}

bool allocate_in_tlab(const Config& config, Heap& heap, const Cell& object, Trace& trace) {
  Tlab& tlab = heap.tlab;
  const bool fits = tlab.rest && trace.ask({Question::fits_tlab, object.size, Relation::at_most,
                                            free_in_tlab(config, heap), object.id});
  if (!fits && !replace_tlab(config, heap, object, trace)) return false;
  heap.place_in_buffer(Space::eden, *tlab.rest, object);
  tlab.filled += object.size;
  return true;
}

void retire_tlab(const Config& config, Heap& heap) {
  Tlab& tlab = heap.tlab;
  const Bytes eden = config.capacities.eden;
  const Bytes used = heap.used[Space::eden];
  // Before JDK 25, the objects in the last TLAB count only at the next collection.
  const Bytes uncounted = config.jdk < 25 ? tlab.filled : 0;
  if (tlab.was_taken && used > eden / 2) sample_share(tlab, tlab.allocated - uncounted, used);
  tlab.allocated = uncounted;
  tlab.was_taken = false;
  give_up(tlab);
  const Bytes words = eden / word_bytes;
  tlab.desired = desired_size(config, static_cast<Bytes>(tlab.share * static_cast<float>(words)));
}

Bytes free_in_tlab(const Config& config, const Heap& heap) {
  return heap.tlab.rest ? heap.cells[Space::eden][*heap.tlab.rest].size - reserve(config) : 0;
}

Bytes least_tlab(const Config& config, Bytes size) {
  return std::max(size + reserve(config), config.jdk >= 11 ? smallest_tlab : 0);
}

}  // namespace tenure

// Moves that bring one of a TLAB's comparisons to within a word of its boundary.
#include "tenure/properties/generator/moves.hpp"

namespace tenure::generator {
namespace {

Bytes tlab_room(const Builder& b) { return free_in_tlab(b.config(), b.heap()); }

void place_about(Builder& b, Bytes size) {
  allocate_about(b, b.dice.one_in(2) ? no_variable : b.any_target(), size);
}

// An object misses a TLAB whose room is about the waste limit, which earlier misses have raised.
void aim_at_waste_limit(Builder& b) {
  const auto miss = [&] { place_about(b, tlab_room(b) + b.dice.scaled(16, 4 * kib)); };
  for (int misses = b.dice.pick({0, 0, 1, 3}); misses > 0; --misses) miss();
  place_about(b, less(tlab_room(b), b.heap().tlab.waste_limit));
  miss();
}

// Eden will just hold a new TLAB, for an object or of the least size.
void aim_at_last_tlab(Builder& b) {
  const Bytes size = b.dice.scaled(16, 64 * kib);
  place_about(b, less(b.free_in(Space::eden), least_tlab(b.config(), size)));
  if (tlab_room(b) != 0) b.allocate(no_variable, shape_of_size(b, tlab_room(b)));
  b.allocate(b.any_target(), shape_of_size(b, size));
}

// A collection resizes the TLAB only if it finds over half of Eden used.
void aim_at_resizing(Builder& b) {
  place_about(b, less(b.capacities().eden / 2, b.heap().used[Space::eden]));
  collect_fully(b);
}

void fill_tlab(Builder& b) { place_about(b, tlab_room(b)); }

}  // namespace

void aim_at_tlab(Builder& b) {
  if (!b.heap().tlab.rest) new_object(b);
  b.dice.pick({fill_tlab, fill_tlab, aim_at_waste_limit, aim_at_waste_limit, aim_at_last_tlab,
               aim_at_resizing})(b);
}

}  // namespace tenure::generator

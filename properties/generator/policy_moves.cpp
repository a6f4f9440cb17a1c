// Collections, and moves that bring one of the policy's comparisons to within a word of its
// boundary.
#include <algorithm>

#include "tenure/model/parallel/rules.hpp"
#include "tenure/model/serial/rules.hpp"
#include "tenure/properties/generator/moves.hpp"

namespace tenure::generator {
namespace {

// Garbage of this size, or of the largest that is not pretenured.
Statement eden_filler(const Builder& b, Bytes size) {
  const Layout& layout = b.profile.layout;
  size = std::min({size, b.capacities().eden, gib});
  if (const Bytes threshold = b.config().tuning.pretenure_bytes;
      threshold >= word_bytes && b.config().collector == Collector::serial) {
    size = std::min(size, less(round_down(threshold, layout.alignment), layout.alignment));
  }
  return {.shape = {.bytes = static_cast<std::uint32_t>(less(size, layout.array_header))}};
}

// Fills old with one live object until about this much is free.
void leave_in_old(Builder& b, Bytes free) {
  if (b.free_in(Space::old) < free + 16) return;
  const Variable target = b.any_target();
  allocate_about(b, target, b.free_in(Space::old) - free);
  if (b.dice.one_in(4)) b.assign(target);
}

bool is_parallel(const Builder& b) { return b.config().collector == Collector::parallel; }

// The object misses Eden, and is about half its size.
void aim_at_half_of_eden(Builder& b) {
  const Bytes half = b.capacities().eden / 2;
  if (b.free_in(Space::eden) >= half)
    b.add(eden_filler(b, b.free_in(Space::eden) - b.dice.below(half)));
  allocate_about(b, b.dice.one_in(3) ? no_variable : b.any_target(),
                 half - b.profile.layout.alignment);
}

// A live object that fills Eden and misses old starts a death march, which garbage then keeps up.
void aim_at_death_march(Builder& b) {
  const Bytes eden = b.capacities().eden;
  leave_in_old(b, b.dice.between(eden / 16, eden / 2));
  collect_fully(b);
  b.allocate(b.any_target(), eden_filler(b, b.free_in(Space::eden)).shape);
  const Bytes rounds = b.dice.pick<Bytes>({3, parallel::longest_death_march + 2});
  b.repeat(rounds, eden_filler(b, b.dice.scaled(64, 2 * kib)));
}

// The survivors are about as large as half a buffer or its rest, and the space may have just one
// buffer left.
void aim_at_buffers(Builder& b) {
  const Space space = b.dice.pick({Space::to, Space::old});
  const Bytes buffer = parallel::buffer_size[space];
  if (b.dice.one_in(2)) collect_fully(b);
  const Bytes left = b.dice.pick({buffer, buffer, 2 * buffer, b.dice.below(3 * buffer)});
  if (space == Space::old && b.dice.one_in(2)) leave_in_old(b, left);
  // With no room for a buffer in to-space, small objects overflow.
  const Bytes room = space == Space::to ? left : b.dice.below(buffer);
  if (!b.dice.one_in(4)) allocate_about(b, b.any_target(), less(b.capacities().survivor, room));
  const Bytes first = round_down(b.dice.between(16, buffer / 2), word_bytes);
  for (Bytes count = b.dice.between(2, 6); count > 0; --count) {
    allocate_about(b, b.any_target(),
                   b.dice.pick({first, buffer - parallel::buffer_reserve - first, buffer / 2,
                                b.dice.scaled(16, buffer)}));
  }
  pause(b);
}

// Lays live and dead objects in old that end about where regions do. Only a full collection that
// was not asked for has a dense prefix, so then a promotion fails.
void aim_at_dense_prefix(Builder& b) {
  std::vector<Variable> doomed;
  for (Bytes count = b.dice.between(2, 6); count > 0; --count) {
    const Bytes used = b.heap().used[Space::old];
    const Bytes to_region = round_up(used + 32, parallel::region_size) - used;
    const Variable target = b.any_target();
    allocate_about(b, target,
                   b.dice.pick({to_region - word_bytes, to_region + parallel::region_size,
                                b.dice.scaled(16, to_region), b.dice.scaled(16, 64 * kib)}));
    collect_fully(b);
    if (b.dice.one_in(2)) doomed.push_back(target);
  }
  const Variable ballast = b.any_target();
  b.allocate(ballast, shape_of_size(b, less(b.free_in(Space::old), b.dice.scaled(16, 64 * kib))));
  collect_fully(b);
  b.assign(ballast);
  for (const Variable variable : doomed) b.assign(variable);
  allocate_about(b, ballast, b.capacities().survivor + word_bytes * 2);
  pause(b);
}

}  // namespace

void allocate_about(Builder& b, Variable target, Bytes size) {
  const Bytes unit = b.profile.layout.alignment;
  const Bytes on = round_down(size, unit);
  b.allocate(target, shape_of_size(b, b.dice.pick({on, on, on + unit, on + unit, less(on, unit)})));
}

// With small objects, since a large one may have a space of its own.
void provoke(Builder& b) {
  if (b.habits.uses(Capability::pressing) && b.profile.has_usage) {
    b.add(any_pressure(b, std::max(4 * b.plan.measures.period, 32 * mib)));
    return;
  }
  const Bytes period = std::max(b.plan.measures.period, b.free_in(Space::eden));
  const Statement garbage = eden_filler(b, b.dice.scaled(512, 4 * kib));
  const Bytes size = b.profile.layout.size_of(at_most(garbage.shape, b.plan.longest_object));
  b.repeat(std::min<Bytes>(period / size + 1, 1 << 16), garbage);
}

void pause(Builder& b) {
  if (b.habits.provocations != 0) {
    --b.habits.provocations;
    return provoke(b);
  }
  if (b.dice.one_in(2) && b.add({.op = Op::gc_minor})) return;
  const Bytes most = is_parallel(b) ? less(b.capacities().eden / 2, 2 * word_bytes) : gib;
  const Statement filler =
      eden_filler(b, std::min(most, b.free_in(Space::eden) + b.profile.layout.alignment));
  const Bytes rounds = b.free_in(Space::eden) / b.profile.layout.size_of(filler.shape) + 1;
  if (rounds <= (b.profile.has(TENURE_NO_MINOR_ON_REQUEST) ? 20 : 2))
    return b.repeat(rounds, filler);
  b.add({.op = Op::gc_minor});
}

void collect_fully(Builder& b) { b.add({.op = Op::gc_full}); }

void collect_young(Builder& b) {
  if (b.add({.op = Op::gc_minor})) return;
  work_of(eden_filler(b, b.capacities().eden)) < b.work_left() ? provoke(b) : collect_fully(b);
}

void collect_somehow(Builder& b) {
  if (b.dice.one_in(6) && work_of(eden_filler(b, b.capacities().eden)) < b.work_left())
    return provoke(b);
  b.dice.one_in(2) ? collect_young(b) : collect_fully(b);
}

void pause_somehow(Builder& b) { b.dice.pick({pause, pause, collect_fully, aim_at_promotion})(b); }

// Runs minor collections until some survivor is about at the threshold.
void age(Builder& b) {
  const Heap& heap = b.heap();
  const std::vector<Cell>& survivors = heap.cells[Space::from];
  const std::uint32_t age =
      survivors.empty() || b.dice.one_in(3) ? 0 : survivors[b.dice.below(survivors.size())].age;
  const Bytes goal = std::min(b.config().tuning.max_threshold, max_age);
  const Bytes rounds = b.dice.one_in(4) ? b.dice.scaled(2, 16)
                                        : less(goal + b.dice.pick({0U, 1U, 1U, 1U, 2U}), age + 1);
  if (!b.profile.has(TENURE_NO_MINOR_ON_REQUEST)) {
    return b.repeat(rounds, {.op = Op::gc_minor});
  }
  // Parallel would put an object of half of Eden in old, with no collection.
  const Bytes each = is_parallel(b) ? 2 : 1;
  const Bytes size = b.capacities().eden / (each + 1) + b.profile.layout.alignment;
  b.repeat(each * rounds + 1, eden_filler(b, size));
}

void aim_at_allocation(Builder& b) {
  if (is_parallel(b) && b.dice.one_in(2))
    return b.dice.one_in(4) ? aim_at_death_march(b) : aim_at_half_of_eden(b);
  const Config& config = b.config();
  const Bytes pretenure = config.tuning.pretenure_bytes;
  Bytes size =
      b.dice.pick({b.free_in(Space::eden), b.free_in(Space::eden), config.capacities.eden,
                   b.free_in(Space::old), pretenure != 0 ? pretenure : b.free_in(Space::eden),
                   b.dice.scaled(16, config.capacities.eden * 2)});
  if (b.heap().tight && b.dice.one_in(2)) {
    b.allocate(no_variable, shape_of_size(b, b.free_in(Space::eden)));
    size = b.dice.pick({b.free_in(Space::from), b.free_in(Space::from), b.free_in(Space::old)});
  }
  allocate_about(b, b.dice.one_in(3) ? no_variable : b.any_target(), size);
}

// The survivors will just fill to-space, or the share of it that lowers the threshold.
void aim_at_survivors(Builder& b) {
  if (is_parallel(b) && !b.dice.one_in(4)) return aim_at_buffers(b);
  const Config& config = b.config();
  const bool one_age = b.dice.one_in(2);
  const auto age_limit = static_cast<std::uint32_t>(one_age ? 1 : b.heap().threshold);
  const Variable target = b.any_target();
  b.assign(target);
  Bytes copied = 0;
  for (const Cell& cell : survivors(b.graph(), b.heap())) {
    if (cell.age < age_limit) copied += cell.size;
  }
  const Bytes goal =
      one_age || b.dice.one_in(2) ? serial::survivor_target(config) : config.capacities.survivor;
  if (goal <= copied || goal - copied > b.free_in(Space::eden)) return;
  allocate_about(b, target, goal - copied);
  pause(b);
}

void aim_at_guarantee(Builder& b) {
  const Heap& heap = b.heap();
  const auto young = [&] { return heap.used[Space::eden] + heap.used[Space::from]; };
  if (b.dice.one_in(2)) {
    leave_in_old(b, heap.promotions.expected(b.config().rules.guarantee));
    // The average is consulted only when old cannot hold all of young.
    if (young() < b.free_in(Space::old)) b.add(eden_filler(b, b.free_in(Space::eden)));
  } else if (b.free_in(Space::old) > young() + b.free_in(Space::eden)) {
    leave_in_old(b, young());
  } else if (b.free_in(Space::old) > young()) {
    allocate_about(b, no_variable, b.free_in(Space::old) - young());
  }
  pause(b);
}

// Old will just hold what is promoted, or only part of it, or will be left with just its reserve.
void aim_at_promotion(Builder& b) {
  const Config& config = b.config();
  const Bytes size = b.dice.between(0, b.free_in(Space::eden));
  if (b.dice.one_in(2)) allocate_about(b, b.any_target(), size);
  Bytes copied = 0;
  Bytes promoted = 0;
  for (const Cell& cell : survivors(b.graph(), b.heap())) {
    const bool stays =
        cell.age < b.heap().threshold && copied + cell.size <= config.capacities.survivor;
    (stays ? copied : promoted) += cell.size;
  }
  const Bytes reserve = config.rules.flow == Flow::escalating ? serial::old_reserve : 0;
  leave_in_old(b, b.dice.pick({promoted, promoted + reserve, b.dice.below(promoted),
                               b.dice.below(promoted)}));
  pause(b);
}

// A dead run will just fit the dead-wood budget, or the young objects will just fit old.
void aim_at_full_collection(Builder& b) {
  if (is_parallel(b) && b.dice.one_in(2)) return aim_at_dense_prefix(b);
  const Config& config = b.config();
  const Bytes budget = serial::dead_wood_budget(config, b.heap().full_collections + 2);
  if (budget != 0 && b.dice.one_in(2)) {
    const Variable doomed = b.any_target();
    allocate_about(b, doomed, budget);
    new_object(b);
    collect_fully(b);
    b.assign(doomed);
  } else {
    const Marks live = b.graph().reachable();
    Bytes live_young = 0;
    for (const Cell& cell : b.heap().cells[Space::eden]) {
      if (live[cell.id] != 0 && !b.dice.one_in(8)) live_young += cell.size;
    }
    leave_in_old(b, live_young);
  }
  collect_fully(b);
}

// A JVM's Eden is never smaller than a survivor space, so chance does not get here. One array is
// stranded in from-space and another is copied out of a full Eden. They do not fit one survivor
// space together, and the first of them to slide does not fit the gap in Eden.
void jam_survivor_spaces(Builder& b) {
  const Config& config = b.config();
  const Bytes tenth = round_down(config.capacities.survivor / 10, word_bytes);
  const auto bytes = [&](Bytes size) { return eden_filler(b, size).shape; };
  const Bytes room = 4 * tenth;
  if (b.free_in(Space::old) <= config.capacities.eden + room) return;
  constexpr Variable ballast{0};
  constexpr Variable table{1};
  constexpr Variable array{2};
  b.allocate(ballast, {.bytes = static_cast<std::uint32_t>(b.free_in(Space::old) - room)});
  b.allocate(table, {Kind::ref_array, 2, 0});
  const bool swaps = config.rules.failed_promotion == FailedPromotion::swap;
  b.allocate(array, bytes(swaps ? 9 * tenth / 2 : 7 * tenth));
  b.store(table, 1, array);
  b.add(eden_filler(b, b.free_in(Space::eden)));
  b.allocate(array, bytes(6 * tenth));
  b.store(table, 0, array);
  b.allocate(array, bytes(b.free_in(Space::eden)));
  pause(b);
  b.add(eden_filler(b, config.capacities.eden));
}

}  // namespace tenure::generator

#include "tenure/properties/generator/habits.hpp"

#include <algorithm>

#include "tenure/properties/generator/moves.hpp"

namespace tenure::generator {
namespace {

void draw_runtime_habits(Builder& b, std::uint32_t left_out) {
  using enum Capability;
  Habits& habits = b.habits;
  Dice& dice = b.dice;
  // Only a scenario without these is held to a policy.
  const bool plain = dice.one_in(b.profile.claims != 0 ? 2 : 8);
  habits.capabilities = b.profile.capabilities;
  for (const Capability each :
       {steps, knobs, types, ways, root_kinds, resizing, pins, weak_roots, weak_entries, finalizers,
        refusals, actions, threads, inner_collections}) {
    if (!b.profile.can(each)) continue;
    const bool mostly = each == steps || each == knobs || each == ways;
    // To hand a step to another thread costs more than most steps do.
    const bool is_dear = each == threads && dice.one_in(2);
    if (plain || is_dear || dice.one_in(mostly ? 5 : 2) || (left_out & bit_of(each)) != 0)
      habits.capabilities &= ~bit_of(each);
  }
  if (!habits.uses(finalizers)) habits.capabilities &= ~bit_of(resurrection);
  // Elsewhere a loop of `new` is cheap enough, and has each allocation checked. Garbage that is
  // freed at once presses nobody.
  if ((!b.profile.has(TENURE_SLOW) && b.plan.measures.period < 2 * mib) ||
      b.profile.has(TENURE_COUNTS_REFERENCES))
    habits.capabilities &= ~bit_of(pressing);

  const auto rarity = [&](Capability needed, std::initializer_list<std::uint32_t> choices) {
    const std::uint32_t drawn = habits.uses(needed) ? dice.pick(choices) : 0;
    habits.colours |= drawn != 0;
    return drawn;
  };
  habits.step_rarity = rarity(steps, {0, 1, 2, 3, 4, 8, 16});
  habits.type_rarity = rarity(types, {1, 2, 4});
  habits.way_rarity = rarity(ways, {1, 1, 2, 4});
  habits.weak_rarity = rarity(weak_entries, {0, 2, 4, 8});
  habits.finalizer_rarity = rarity(finalizers, {0, 0, 2, 8});
  habits.refusal_rarity = rarity(refusals, {0, 0, 1, 2, 8});
  habits.root_rarity = rarity(root_kinds, {0, 0, 1, 4});
  habits.thread_rarity = rarity(threads, {4, 16, 64});
  habits.ambush_rarity = rarity(inner_collections, {0, 2, 4, 16});
  if (habits.uses(steps)) {
    habits.step_work = dice.one_in(2) ? 0 : dice.scaled(0, dice.pick({8, 256, 4096}));
    habits.steps_in_long_loops = dice.one_in(b.plan.measures.steps_in_a_cycle < 8 ? 8 : 2);
  }
  habits.usual_row = dice.one_in(2) ? dice.next() : 0;
  const bool looks_may_hide = habits.uses(steps) || habits.uses(weak_entries) ||
                              (habits.uses(weak_roots) && !b.profile.follows_model());
  habits.looks_away = looks_may_hide && dice.one_in(4);
}

}  // namespace

void draw_habits(Builder& b, std::uint32_t left_out) {
  Habits& habits = b.habits;
  Dice& dice = b.dice;
  draw_runtime_habits(b, left_out);
  draw_mix(b);
  if (dice.one_in(4)) {
    const auto all_kinds = habits.kinds;
    for (Kind& kind : habits.kinds) kind = all_kinds[dice.below(all_kinds.size())];
  }
  habits.small_bytes = std::clamp<Bytes>(b.capacities().eden / dice.scaled(8, 128), 24, 64 * kib);
  // Objects of one size are neighbours in a collector that has size classes.
  if (dice.one_in(4)) {
    for (Shape& shape : habits.favourites) shape = small_shape(b);
    habits.favourite_count = 1 + dice.below(4U);
  }
  // The longer a subject goes between collections of its own, the fewer cases can wait for them.
  const bool must_wait = !b.profile.can(Capability::minor_on_request);
  const Bytes period = b.plan.measures.period;
  if (period != 0 && dice.one_in(2 + period / (must_wait ? mib : 256 * kib)))
    habits.provocations = 2 + (must_wait ? 64 * mib : 4 * mib) / period;
  // Beside the steps of a slow subject, garbage in bulk costs little.
  if (b.profile.has(TENURE_SLOW) && b.profile.has_usage && habits.uses(Capability::pressing))
    habits.provocations = dice.pick({0, 2, 8});
}

bool write_coloured(Builder& b, const Statement& plain) {
  const Habits& habits = b.habits;
  const auto happens = [&](std::uint64_t rarity) { return rarity != 0 && b.dice.one_in(rarity); };
  const auto write_drawn = [&](Op op) {
    if (const auto statement = draw(b, {.op = op})) b.write(*statement);
  };
  const Op op = plain.op;
  Statement coloured = plain;
  if (!is_beyond_policy(plain)) {
    if (op == Op::store && happens(habits.way_rarity)) give_way(b, coloured);
    if (op == Op::assign && happens(habits.root_rarity)) give_root_kind(b, coloured);
    if (op == Op::allocate && happens(habits.type_rarity)) give_type(b, coloured);
    if (op == Op::allocate && happens(habits.weak_rarity))
      give_entries(b, coloured, b.dice.between(1, 4));
  }
  // A call asks for memory a few times at most, and each request is a place to collect or to fail.
  const bool asks_for_memory = op == Op::allocate || op == Op::resize || op == Op::act_on ||
                               op == Op::store_weak || adds_finalizer(op) ||
                               (op == Op::store && coloured.word != no_word);
  if (asks_for_memory && !habits.spares_structures && happens(habits.refusal_rarity)) {
    b.write({.op = Op::refuse,
             .source_index = b.dice.pick({0U, 0U, 1U, 1U, 2U, 3U}),
             .amount = b.dice.pick({1U, 1U, 2U})});
  }
  if (asks_for_memory && happens(habits.ambush_rarity)) write_drawn(Op::gc_after);
  // A collection treats the thread that runs it apart from the others.
  const bool collects = op == Op::gc_minor || op == Op::gc_full;
  if (op != Op::switch_thread &&
      happens(collects ? std::min(habits.thread_rarity, 2U) : habits.thread_rarity))
    write_drawn(Op::switch_thread);
  if (!b.write(coloured) && (coloured == plain || !b.write(plain))) return false;

  if (op == Op::allocate && plain.target != no_variable && happens(habits.finalizer_rarity))
    b.write({.op = Op::finalize, .source = plain.target});
  // A step may cost as much as a collection, so a large heap gets fewer.
  if (op != Op::gc_step && happens(habits.step_rarity * (1 + b.graph().slots() / 256 * 16)))
    b.write(any_step(b));
  return true;
}

void open_runtime(Builder& b) {
  if (b.habits.uses(Capability::knobs)) {
    const bool steps_finely = b.habits.uses(Capability::steps) && b.dice.one_in(2);
    const std::vector<Statement>& finest = b.plan.measures.finest_knobs;
    for (const Vocabulary::Knob& knob : b.profile.vocabulary.knobs) {
      const auto fine = std::ranges::find(finest, knob.word, &Statement::word);
      if (steps_finely && fine != finest.end()) {
        b.write(*fine);
      } else if (!b.dice.one_in(knob.values.empty() ? 2 : 4)) {
        b.write(any_setting(knob, b.dice));
      }
    }
  }
  if (b.habits.looks_away) b.write({.op = Op::look_off});
}

}  // namespace tenure::generator

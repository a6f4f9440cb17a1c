// Moves on a collector that is in the middle of its work, and on the runtime's own facilities.
#include <algorithm>
#include <array>

#include "tenure/properties/generator/moves.hpp"

namespace tenure::generator {
namespace {

void hold_by_kind(Builder& b, Variable target, Variable source) {
  Statement statement{.op = Op::assign, .target = target, .source = source};
  give_root_kind(b, statement);
  b.add(statement);
}

// It is no_variable if the subject takes none of the shapes that were tried.
Variable new_weak_holder(Builder& b, std::uint64_t entries) {
  const Variable holder = b.any_target();
  for (int tries = 0; tries < 8; ++tries) {
    const Kind kind =
        b.dice.pick({Kind::ref_array, Kind::ref_array, Kind::instance, Kind::byte_array});
    Statement statement{.target = holder,
                        .shape = {kind, kind == Kind::byte_array ? 0 : b.dice.below(3U), 0}};
    if (tries % 2 == 1) give_type(b, statement);
    give_entries(b, statement, entries);
    if (statement.weakness != Weakness::none && b.add(statement)) return holder;
  }
  return no_variable;
}

// A store by any one way, into a new object of a sort that suits it. It has no value yet.
Statement new_holder_for_a_way(Builder& b) {
  const Vocabulary& vocabulary = b.profile.vocabulary;
  const Vocabulary::Way& way = vocabulary.ways[b.dice.below(vocabulary.ways.size())];
  const Variable holder = b.any_target();
  for (int tries = 0; tries < 32; ++tries) {
    Statement make{.target = holder,
                   .shape = {b.dice.pick({Kind::ref_array, Kind::instance}), 1, 0}};
    if (!b.dice.one_in(4)) give_type(b, make);
    if ((way.holders & vocabulary.sort_of(make.shape.kind, make.word)) != 0 && b.write(make)) break;
  }
  return {.op = Op::store, .target = holder, .word = way.word};
}

}  // namespace

// Enough to stop in any phase of a cycle, or to see one out.
void many_steps(Builder& b) {
  const std::uint64_t cycle = std::max<std::uint64_t>(b.plan.measures.steps_in_a_cycle, 64);
  const Statement step = any_step(b);
  b.repeat(b.dice.scaled(2, 2 * cycle), step);
}

// After a full collection all is old, and the next step is the first of a cycle.
void within_a_cycle(Builder& b, const std::function<void()>& meanwhile) {
  if (!b.dice.one_in(4)) b.write({.op = Op::gc_full});
  b.repeat(b.dice.one_in(2) ? 1 : b.dice.scaled(1, 8), {.op = Op::gc_step});
  const std::uint32_t rarity = std::exchange(b.habits.step_rarity, 0);
  meanwhile();
  b.habits.step_rarity = rarity;
  finish_cycle(b);
}

// More than once, since what one cycle has lost may be freed only by the next.
void finish_cycle(Builder& b) {
  for (int count = b.dice.pick({2, 3, 4}); count > 0; --count)
    b.write({.op = Op::gc_step, .amount = 1U << 30U});
}

void interrupt_cycle(Builder& b) {
  within_a_cycle(b, [&] {
    for (std::uint64_t moves = b.dice.scaled(1, 8); moves > 0; --moves) move_reference(b);
    if (b.dice.one_in(4)) b.add({.op = Op::gc_minor});
  });
}

// Each way's barrier goes by the marks that the one before has left on an object, and what one of
// them fails to remember is missed only once the other holder has let go.
void share_young(Builder& b) {
  std::array stores{new_holder_for_a_way(b), new_holder_for_a_way(b)};
  b.dice.one_in(2) ? collect_fully(b) : b.repeat(b.dice.between(1, 3), {.op = Op::gc_minor});
  const Variable young = b.any_target();
  if (!b.write({.target = young, .shape = small_shape(b)})) return;
  for (Statement& store : stores) {
    store.source = young;
    b.write(store);
  }
  b.write({.op = Op::assign, .target = young});
  if (b.dice.one_in(2)) std::ranges::reverse(stores);
  for (const Statement& store : stores) {
    b.repeat(b.dice.pick({0, 1, 1, 2}), [&] { collect_young(b); });
    b.store(store.target, 0, no_variable);
  }
}

// Threads share out a collection, and meet each other's half-done work only if there is much of it,
// and only now and then. So a table gets young objects of many types in round after round, among
// collections in any order, and each part of a round is one thread's.
void work_in_shifts(Builder& b) {
  const Variable table = b.any_target();
  const auto sorts = static_cast<std::uint32_t>(b.dice.between(1, 12));
  const auto each = static_cast<std::uint32_t>(b.dice.scaled(4, 63));
  b.write({.target = table, .shape = {Kind::ref_array, sorts * each, 0}});
  const Variable young = b.any_target();
  const auto renew = [&] {
    for (std::uint32_t sort = 0; sort < sorts && young != table; ++sort) {
      Statement make{.target = young, .shape = small_shape(b)};
      give_type(b, make);
      b.write(make);
      b.write({.op = Op::store,
               .target = table,
               .source = young,
               .target_index = sort,
               .stride = sorts});
    }
  };
  const auto& threads = b.profile.vocabulary.threads;
  const Word other = threads[b.dice.between(1, threads.size() - 1)].word;
  const std::uint64_t usual_row = std::exchange(b.habits.usual_row, 0);
  std::array parts{Op::store, Op::gc_step, Op::gc_minor, Op::gc_full};
  for (std::size_t i = 1; i < parts.size(); ++i) std::swap(parts[i], parts[b.dice.below(i + 1)]);
  b.repeat_for(b.dice.scaled(1024, 16384), [&] {
    for (const Op op : parts) {
      b.write({.op = Op::switch_thread, .word = b.dice.pick({threads[0].word, other})});
      if (op == Op::store) b.repeat(each, renew);
      if (op != Op::store && !b.dice.one_in(8))
        b.write(op == Op::gc_step ? any_step(b) : Statement{.op = op});
    }
  });
  b.habits.usual_row = usual_row;
}

// Often the registration is all that holds the object, or is one of two of which one then goes.
void register_root(Builder& b) {
  const Variable source = any_referent(b);
  if (source == no_variable) return;
  hold_by_kind(b, b.dice.one_in(3) ? b.any_target() : source, source);
  if (b.dice.one_in(2)) return;
  const Variable second = b.any_target();
  hold_by_kind(b, second, source);
  if (second < b.unused() && b.dice.one_in(2)) b.assign(b.dice.pick({source, second, second}));
}

void unregister_root(Builder& b) {
  const std::vector<Variable>& all = b.graph().registered();
  if (all.empty()) return;
  const Variable variable = b.dice.one_in(2) ? all.back() : all[b.dice.below(all.size())];
  if (raw(variable) < b.in_use()) b.assign(variable);
}

// Or shrink it. A young object often goes into the new end.
void grow_array(Builder& b) {
  for (int tries = 0; tries < 3; ++tries) {
    const std::optional<Statement> resize = draw(b, {.op = Op::resize});
    if (!resize || !b.add(*resize)) continue;
    const Variable array = resize->source;
    const Variable young = b.any_target();
    if (b.refs_in(array) == 0 || young == array || b.dice.one_in(2)) return;
    b.store(array, static_cast<std::uint32_t>(resize->amount - 1), new_family(b, young, array));
    return b.assign(young);
  }
}

void store_entry(Builder& b) {
  Variable holder = any_in(b, Domain::entries);
  if (holder == no_variable || b.dice.one_in(8)) holder = new_weak_holder(b, b.dice.scaled(1, 16));
  const bool keyed = is_in(Domain::keyed_entries, holder, b.graph());
  const Variable key = keyed ? any_referent(b, holder) : no_variable;
  const Variable value = any_referent(b, keyed && b.dice.one_in(2) ? key : holder);
  // A value that leads back to its key must not keep it alive.
  if (keyed && b.dice.one_in(4)) play(b, {.op = Op::store, .target = value, .source = key});
  if (!play(b, {.op = Op::store_weak, .target = holder, .source = value, .key = key})) return;
  let_go_perhaps(b, value, holder);
  if (b.dice.one_in(2)) let_go_perhaps(b, key, holder);
  if (b.dice.one_in(12)) let_go_perhaps(b, holder);
}

// Each value is the next key. The entries are in any order, in one holder or in many.
void chain_entries(Builder& b) {
  const auto length = static_cast<std::uint32_t>(b.dice.scaled(2, 12));
  Variable holder = new_weak_holder(b, length);
  const auto is_keyed = [&] { return is_in(Domain::keyed_entries, holder, b.graph()); };
  const auto entries = [&] { return places_in(Domain::entries, holder, b.graph()); };
  const Variable first = b.any_target();
  if (!is_keyed() || first == holder) return;
  const bool spread = b.dice.one_in(3) || entries() < length;
  const std::uint32_t stride = b.dice.pick({1U, length - 1, 7U});
  b.allocate(first, small_shape(b));
  Variable key = first;
  for (std::uint32_t link = 1; link <= length; ++link) {
    const Variable value = b.any_target();
    if (value == holder || value == first || value == key) continue;
    b.allocate(value, small_shape(b));
    if (!is_keyed()) break;
    b.add({.op = Op::store_weak,
           .target = holder,
           .source = value,
           .key = key,
           .target_index = link * stride % entries()});
    if (key != first) b.assign(key);
    key = value;
    if (spread) holder = new_weak_holder(b, length);
  }
  if (key != first) b.assign(key);
  let_go_perhaps(b, first, holder);
}

void add_finalizer(Builder& b, Variable variable) {
  const Op reentry = b.dice.pick({Op::finalize_and_collect_young, Op::finalize_and_step,
                                  Op::finalize_and_set, Op::finalize_and_act});
  const Op op = b.dice.pick({Op::finalize, Op::finalize, Op::finalize_and_assign,
                             Op::finalize_and_assign, Op::finalize_and_store,
                             Op::finalize_and_allocate, Op::finalize_and_collect, reentry});
  if (!b.habits.uses(form_of(op)) || !play(b, {.op = op, .source = variable}))
    play(b, {.op = Op::finalize, .source = variable});
}

// A collector traces from these in phases of their own, which must cope with as much as the first.
void hang_by_a_thread(Builder& b, Variable variable) {
  const auto collect_without = [&](std::initializer_list<Variable> dropped) {
    for (const Variable each : dropped) b.write({.op = Op::assign, .target = each});
    b.write({.op = Op::gc_full});
  };
  if (b.habits.uses(Capability::weak_entries) && b.dice.one_in(2)) {
    const Variable holder = new_weak_holder(b, 1);
    if (!is_in(Domain::entries, holder, b.graph()) ||
        b.graph().ties().tables.at(b.graph().value(holder)).weakness != Weakness::keys ||
        !b.write({.op = Op::store_weak, .target = holder, .source = variable, .key = holder})) {
      return;
    }
    collect_without({variable});
    b.write({.op = Op::load_weak, .target = variable, .source = holder});
    b.write({.op = Op::assign, .target = holder});
  } else if (b.habits.uses(Capability::resurrection) && !b.dice.one_in(3)) {
    const Variable holder = b.any_target();
    Statement make{.target = holder, .shape = {Kind::ref_array, 2, 0}};
    if (b.dice.one_in(2)) give_type(b, make);
    if (!b.write(make) ||
        !b.write({.op = Op::finalize_and_assign, .target = holder, .source = holder})) {
      return;
    }
    b.write({.op = Op::store, .target = holder, .source = variable});
    // In a cycle, it is left to the tracing of a collector that also counts references.
    b.write({.op = Op::store, .target = holder, .source = holder, .target_index = 1});
    collect_without({variable, holder});
    b.write({.op = Op::load, .target = variable, .source = holder});
    b.write({.op = Op::assign, .target = holder});
  }
}

void close_runtime(Builder& b) {
  if (b.habits.looks_away && b.dice.one_in(2)) b.write({.op = Op::look_on});
  if (b.habits.uses(Capability::steps) && b.dice.one_in(2))
    b.dice.one_in(3) ? finish_cycle(b) : many_steps(b);
  if (b.graph().ties().empty() || b.dice.one_in(2)) return;
  for (std::uint64_t count = b.dice.below(4U); count > 0; --count) drop(b);
  b.repeat(b.dice.below(3U) + std::clamp(b.profile.clearing_collections, 1U, 16U),
           {.op = Op::gc_full});
}

}  // namespace tenure::generator

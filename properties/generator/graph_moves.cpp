// Moves that shape the object graph: sharing, cycles, and references from old to young.
#include <algorithm>

#include "tenure/properties/generator/moves.hpp"

namespace tenure::generator {
namespace {

// Each statement that can change a reference has a barrier of its own.
void overwrite(Builder& b, Variable holder, std::uint32_t index, Variable value) {
  const auto copy = [&](Variable source, std::uint32_t from, std::uint32_t count) {
    b.add({.op = Op::copy,
           .target = holder,
           .source = source,
           .target_index = index,
           .source_index = from,
           .amount = count});
  };
  if (!is_in(Domain::elements, holder, b.graph())) return b.store(holder, index, value);
  if (value == no_variable && b.habits.uses(Capability::resizing) && b.dice.one_in(3) &&
      b.add({.op = Op::resize, .source = holder, .amount = index})) {
    return;
  }
  // As a list closes the gap.
  const std::uint32_t rest = b.refs_in(holder) - index - 1;
  if (rest != 0 && rest < 1000 && b.dice.one_in(5)) return copy(holder, index + 1, rest);

  const Variable other = b.any_target();
  if (other == holder || other == value || !b.dice.one_in(5)) return b.store(holder, index, value);
  b.allocate(other, {Kind::ref_array, 1, 0});
  if (value != no_variable) b.store(other, 0, value);
  copy(other, 0, 1);
  b.assign(other);
}

// It stays in the variable, or goes into an object, or to another kind of root.
void put_away(Builder& b, Variable carrier) {
  if (b.dice.one_in(3)) return;
  if (b.habits.uses(Capability::root_kinds) && b.dice.one_in(4)) {
    Statement statement{.op = Op::assign, .target = carrier, .source = carrier};
    give_root_kind(b, statement);
    b.add(statement);
  } else if (const Variable holder = any_in(b, Domain::references);
             holder != no_variable && holder != carrier) {
    overwrite(b, holder, any_index(b, holder), carrier);
    b.assign(carrier);
  }
}

}  // namespace

bool play(Builder& b, const Statement& given) {
  const std::optional<Statement> statement = draw(b, given);
  return statement && b.add(*statement);
}

void play_in_context(Builder& b, Op op) {
  const Form& form = form_of(op);
  const bool takes_any = form.has(Operand::source, Operand::value) && form.source == Domain::object;
  const auto statement = draw(b, {.op = op, .source = takes_any ? any_referent(b) : no_variable});
  if (!statement || !b.add(*statement)) return;
  if (assigns(op)) return put_away(b, statement->target);
  if (takes_any) let_go_perhaps(b, statement->source, statement->target);
}

void play_repeatedly(Builder& b, Op op, std::uint64_t most) {
  const Variable source = new_family(b, b.any_target());
  std::optional<Statement> statement = draw(b, {.op = op, .source = source});
  if (!statement || !b.habits.uses(form_of(op))) return;
  if (!form_of(statement->op).has(Operand::source, Operand::value)) statement->source = no_variable;
  if (op == Op::assign) give_root_kind(b, *statement);
  if (b.habits.uses(Capability::hashes) && b.dice.one_in(3))
    b.add({.op = Op::hash, .source = source});

  // A variable holds one object, so each assignment needs another. They then hold it alone.
  const bool fans_out = statement->op == Op::assign;
  if (fans_out) most = std::min(most, b.claims_left());
  std::uint64_t done = 0;
  for (const std::uint64_t count : exact_counts(most)) {
    if (b.work_left() == 0) break;
    if (!fans_out) done += b.repeat(count - done, [&] { b.add(*statement); });
    for (; fans_out && done < count; ++done) {
      statement->target = b.claim();
      if (!b.write(*statement)) return;
      statement->source = statement->target;
    }
    if (fans_out) b.assign(source);
    // Each collection is dear in a large heap, where only the last few counts get one.
    if (count + 4 > most / 2 || count > 8 * b.work_of_collection()) collect_somehow(b);
  }
  if (statement->op == Op::lock) b.repeat(done, {.op = Op::unlock, .source = source});
}

Variable new_family(Builder& b, Variable parent, Variable spared) {
  b.allocate(parent, small_shape(b));
  const Variable child = b.any_target();
  if (b.refs_in(parent) == 0 || child == parent || child == spared || b.dice.one_in(2))
    return parent;
  b.allocate(child, small_shape(b));
  b.store(parent, any_index(b, parent), child);
  b.assign(child);
  return parent;
}

Variable any_referent(Builder& b, Variable spared) {
  const Variable fresh = b.any_target();
  const bool is_taken = fresh == spared || fresh == b.table;
  return is_taken || b.dice.one_in(3) ? any_in(b, Domain::object) : new_family(b, fresh, spared);
}

void let_go_perhaps(Builder& b, Variable variable, Variable spared) {
  if (variable == no_variable || variable == spared || b.dice.one_in(3)) return;
  if (b.habits.uses(Capability::finalizers) && b.dice.one_in(3)) add_finalizer(b, variable);
  b.dice.one_in(4) ? put_away(b, variable) : b.assign(variable);
}

void new_object(Builder& b) { b.add({.target = b.any_target(), .shape = small_shape(b)}); }

void new_garbage(Builder& b) { b.allocate(no_variable, small_shape(b)); }

// Of a size at which collectors change their ways, whatever Eden's size.
void new_telling_object(Builder& b) {
  const Bytes most = std::min(b.capacities().old / 4, b.dice.one_in(8) ? 256 * kib : 16 * kib);
  const Kind kind = b.habits.kinds[b.dice.below(b.habits.kinds.size())];
  const Bytes length = telling_length(most / 64, most, b.plan, b.dice);
  const Variable target = b.any_target();
  b.allocate(target, shape_of_length(kind, length, b.profile, b.dice));
  if (b.refs_in(target) > 64) b.table = target;
}

// A few cards long, and now and then dozens.
void new_table(Builder& b) {
  const Bytes most = std::min<Bytes>(b.capacities().old / 8, b.dice.one_in(24) ? 20'000 : 700);
  b.table = b.any_target();
  b.allocate(b.table, {Kind::ref_array, static_cast<std::uint32_t>(b.dice.scaled(32, most)), 0});
  if (b.dice.one_in(8)) collect_fully(b);
}

void drop(Builder& b) {
  const std::uint32_t count = b.in_use();
  if (count != 0) b.assign(Variable{std::max(b.dice.below(count), b.dice.below(count))});
}

// What a barrier exists for: a reference leaves a place that the marker has yet to see, for one
// that it has seen, which is another object or a variable.
void move_reference(Builder& b) {
  for (int tries = 0; tries < 12; ++tries) {
    const std::optional<Statement> load = draw(b, {.op = Op::load});
    if (!load) break;
    const Variable from = load->source;
    if (from == load->target || b.object_in(from).ref(load->source_index) == null_object) continue;
    b.add(*load);
    const Variable value = b.dice.one_in(4) ? any_in(b, Domain::object) : no_variable;
    overwrite(b, from, load->source_index, value);
    return put_away(b, load->target);
  }
  play_in_context(b, Op::store);
}

// As a growing list does: a new array with a few objects in it, and a copy between the two.
void copy_into_table(Builder& b) {
  if (!is_in(Domain::elements, b.table, b.graph())) new_table(b);
  const Variable table = b.table;
  const Variable other = b.any_target();
  if (other == table) return;
  const std::uint32_t length = b.refs_in(table);
  const std::uint32_t most = std::min(length, std::max(length / 16, 1000U));
  const auto count = static_cast<std::uint32_t>(b.dice.one_in(2) ? b.dice.scaled(1, most)
                                                                 : b.dice.between(most / 2, most));
  b.allocate(other, {Kind::ref_array, count, 0});
  if (count == 0 || count > length || b.refs_in(other) != count) return;
  for (std::uint64_t stores = b.dice.between(1, 3); stores > 0; --stores)
    play(b, {.op = Op::store, .target = other, .source = b.dice.pick({other, other, no_variable})});
  const std::uint32_t last = std::max(any_index(b, table), count - 1);
  const std::uint32_t at = b.dice.pick({last + 1 - count, b.dice.below(length - count + 1)});
  Statement copy{
      .op = Op::copy, .target = table, .source = other, .target_index = at, .amount = count};
  if (b.dice.one_in(4)) {
    std::swap(copy.target, copy.source);
    std::swap(copy.target_index, copy.source_index);
  }
  b.add(copy);
  if (!b.dice.one_in(4)) b.assign(other);
}

void shift_in(Builder& b, Variable array, Variable value) {
  const Bytes rest = less(b.refs_in(array), 1);
  b.add({.op = Op::copy, .target = array, .source = array, .target_index = 1, .amount = rest});
  b.store(array, 0, value);
}

// Hundreds of references to a few young objects, by doubling.
void flood_table(Builder& b) {
  if (!is_in(Domain::elements, b.table, b.graph())) new_table(b);
  const Variable table = b.table;
  const Variable young = b.any_target();
  if (young == table || b.refs_in(table) == 0) return;
  const std::uint32_t length = std::min(b.refs_in(table), 2000U);
  std::uint32_t filled = std::min(1 + b.dice.below(3U), length);
  for (std::uint32_t index = 0; index < filled; ++index)
    b.store(table, index, new_family(b, young, table));
  b.assign(young);
  for (const std::uint64_t end = b.dice.between(length / 2, length); filled < end; filled *= 2) {
    b.add({.op = Op::copy,
           .target = table,
           .source = table,
           .target_index = filled,
           .amount = std::min<std::uint64_t>(filled, end - filled)});
  }
  if (!b.dice.one_in(4)) pause_somehow(b);
}

// A few large objects at a time show the loss of a part of each, and small ones that of the whole.
void churn(Builder& b, Bytes volume) {
  const Bytes longest = std::max(32 * kib, volume / 16384);
  const auto large =
      static_cast<std::uint32_t>(telling_length(longest / 4, longest, b.plan, b.dice));
  Shape shape{.bytes = large};
  if (longest == 32 * kib) {
    shape = b.dice.pick<Shape>({shape,
                                {Kind::ref_array, large / 8, 0},
                                {.bytes = 2000 + b.dice.below(2000U)},
                                {Kind::ref_array, 200 + b.dice.below(50U), 0}});
    if (shape.bytes != large) volume /= 4;
  }
  constexpr Variable recent{0};
  constexpr Variable newest{1};
  const std::uint32_t live = 2 + b.dice.below(longest == 32 * kib ? 7U : 2U);
  b.allocate(recent, {Kind::ref_array, live, 0});
  b.repeat(volume / b.profile.layout.size_of(shape), [&] {
    b.allocate(newest, shape);
    shift_in(b, recent, newest);
    if (shape.refs != 0) b.store(newest, 0, newest);
  });
  collect_fully(b);
}

}  // namespace tenure::generator

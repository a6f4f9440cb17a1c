#include "tenure/properties/generator/operands.hpp"

#include <algorithm>
#include <bit>
#include <functional>

#include "tenure/scenario/limits.hpp"

namespace tenure::generator {
namespace {

// Offers each number below `count` in turn, from `first` on and round, until one is taken.
template <class Take>
bool try_each(std::size_t first, std::size_t count, Take take) {
  for (std::size_t tried = 0, next = first; tried < count; ++tried) {
    if (take(next)) return true;
    if (++next == count) next = 0;
  }
  return false;
}

// Where to start looking in a list of the adapter's.
std::size_t any_row(Builder& b, std::size_t count) {
  const bool habitual = count != 0 && b.habits.usual_row != 0 && !b.dice.one_in(4);
  return habitual ? b.habits.usual_row % count : b.dice.below(count);
}

Variable any_holder(Builder& b, Domain domain) {
  return is_in(domain, b.table, b.graph()) && b.dice.below(5) < 2 ? b.table : any_in(b, domain);
}

// Mostly of a place that is not empty.
std::uint32_t index_to_read(Builder& b, Domain domain, Variable source) {
  const Graph& graph = b.graph();
  const ObjectId id = graph.value(source);
  const auto first_filled = [&](const auto& places, std::uint32_t index, auto value_of) {
    if (index >= places.size() && !b.dice.one_in(8))
      index = b.dice.below(static_cast<std::uint32_t>(places.size()));
    while (index + 1 < places.size() && value_of(places[index]) == null_object) ++index;
    return index;
  };
  if (!has_entries(domain))
    return first_filled(graph[id].refs, any_index(b, source), std::identity{});
  return first_filled(graph.ties().tables.at(id).entries,
                      b.dice.below(places_in(domain, source, graph)), std::mem_fn(&Entry::value));
}

// The two indexes then come first, last or anywhere in their ranges.
void widen_to_ranges(Builder& b, Statement& statement) {
  const std::uint32_t most =
      std::min({b.refs_in(statement.source), b.refs_in(statement.target), 1000U});
  const auto count = static_cast<std::uint32_t>(b.dice.one_in(8) ? most : b.dice.scaled(0, most));
  const std::uint32_t lead = b.dice.pick({0U, std::max(count, 1U) - 1, b.dice.below(count)});
  const auto start = [&](std::uint32_t index, Variable array) {
    return std::min(index - std::min(index, lead), b.refs_in(array) - count);
  };
  statement.source_index = start(statement.source_index, statement.source);
  statement.target_index = start(statement.target_index, statement.target);
  statement.amount = count;
}

std::uint64_t another_length(Builder& b, Shape shape) {
  const std::uint64_t length = shape.refs + shape.bytes;
  const std::uint64_t wanted = b.dice.pick({length + 1, length + 1, 2 * length + 1, length / 2,
                                            length - std::min<std::uint64_t>(length, 1),
                                            b.dice.scaled(0, b.dice.pick({64, 4096}))});
  shape = at_most(with_length(shape, wanted), std::min(b.plan.longest_object, 256 * kib));
  return shape.refs + shape.bytes;
}

bool draw_variables(Builder& b, const Form& form, Statement& statement) {
  using enum Operand;
  if (statement.source == no_variable &&
      (form.has(source) || (form.has(value) && !b.dice.one_in(8))))
    statement.source = any_in(b, form.source);
  if (statement.target == no_variable) {
    if (form.has(holder)) statement.target = any_holder(b, form.holder);
    if (form.has(result, target, named)) statement.target = b.any_target();
  }
  if (form.has(source) && !is_in(form.source, statement.source, b.graph())) return false;
  if (form.has(holder) && !is_in(form.holder, statement.target, b.graph())) return false;
  if (form.has(key) && !is_in(Domain::keyed_entries, statement.target, b.graph())) {
    statement.key = no_variable;
  } else if (form.has(key) && statement.key == no_variable) {
    statement.key = any_in(b, Domain::object);
  }
  return true;
}

// One that is done on such an object, or on none. It is no_word if there is no such action.
Word any_action(Builder& b, tenure_sorts sort) {
  const auto& actions = b.profile.vocabulary.actions;
  Word found = no_word;
  try_each(any_row(b, actions.size()), actions.size(), [&](std::size_t row) {
    const tenure_sorts objects = actions[row].objects;
    if (objects == sort || (objects & sort) != 0) found = actions[row].word;
    return found != no_word;
  });
  return found;
}

// Of the statements that steer the collector.
Statement any_deed(Builder& b, Op op, Variable source) {
  Dice& dice = b.dice;
  const Vocabulary& vocabulary = b.profile.vocabulary;
  if (op == Op::gc_step) return any_step(b);
  if (op == Op::gc_after) return {.op = op, .amount = dice.scaled(0, dice.pick({3, 64}))};
  if (op == Op::press) return any_pressure(b, dice.scaled(kib, 16 * mib));
  if (op == Op::set_knob) {
    // A switch of mode disturbs more than a change of pace.
    const auto& knobs = vocabulary.knobs;
    const Vocabulary::Knob& one = knobs[dice.below(knobs.size())];
    return any_setting(one.values.empty() ? knobs[dice.below(knobs.size())] : one, dice);
  }
  if (op == Op::switch_thread) {
    const std::size_t row = dice.one_in(2) ? 0 : 1 + any_row(b, vocabulary.threads.size() - 1);
    return {.op = op, .word = vocabulary.threads[row].word};
  }
  const tenure_sorts sort = op == Op::act_on ? vocabulary.sort_of(b.object_in(source)) : 0;
  return {.op = op, .word = any_action(b, sort)};
}

}  // namespace

std::optional<Statement> draw(Builder& b, Statement statement) {
  using enum Operand;
  const Form& form = form_of(statement.op);
  Dice& dice = b.dice;
  if (!b.profile.can(form) || !draw_variables(b, form, statement)) return std::nullopt;
  if (form.has(work, name) || form.op == Op::press) {
    Statement deed = any_deed(b, form.deed, statement.source);
    if (form.has(name) && deed.word == no_word) return std::nullopt;
    deed.op = form.op;
    if (form.has(source)) deed.source = statement.source;
    return deed;
  }
  if (form.has(from)) statement.source_index = index_to_read(b, form.source, statement.source);
  if (form.has(to)) {
    statement.target_index = has_entries(form.holder)
                                 ? dice.below(places_in(form.holder, statement.target, b.graph()))
                                 : any_index(b, statement.target);
  }
  if (form.has(shape)) {
    statement.shape =
        dice.one_in(4) ? shape_of_size(b, dice.scaled(16, b.capacities().eden)) : small_shape(b);
  }
  if (form.has(skip)) {
    // One refusal mostly starts an emergency collection, and a second makes the call fail.
    statement.source_index = static_cast<std::uint32_t>(dice.one_in(2) ? 0 : dice.scaled(0, 16));
    statement.amount = dice.pick<std::uint64_t>({1, 1, 2, 2, 3, dice.scaled(1, 16)});
  } else if (form.has(count) && form.has(to)) {
    widen_to_ranges(b, statement);
  } else if (form.has(count)) {
    statement.amount = another_length(b, b.object_in(statement.source).shape);
  }
  return statement;
}

Variable any_in(Builder& b, Domain domain) {
  Variable found{};
  const bool any = try_each(b.dice.below(b.in_use()), b.in_use(), [&](std::size_t each) {
    return is_in(domain, found = static_cast<Variable>(each), b.graph());
  });
  return any ? found : no_variable;
}

// The ends of an object and the edges of cards are where a barrier or a scan is off by one.
std::uint32_t any_index(Builder& b, Variable holder) {
  const Shape shape = b.object_in(holder).shape;
  const std::vector<Cell>& old = b.heap().cells[Space::old];
  const std::uint32_t anywhere = b.dice.below(shape.refs);
  if (shape.refs < 16 || old.size() > 4096 || !b.dice.one_in(3))
    return b.dice.pick({0U, shape.refs - 1, anywhere, anywhere});
  if (b.dice.one_in(4)) return std::max(std::bit_floor(anywhere), 1U) - b.dice.below(2U);

  const Layout& layout = b.profile.layout;
  Bytes offset = b.config().resident + layout.header_of(shape.kind);
  for (const Cell& cell : old) {
    if (cell.id == b.graph().value(holder)) break;
    offset += cell.size;
  }
  const Bytes edge = round_up(offset + anywhere * layout.reference, card_bytes);
  const Bytes index = (edge - offset) / layout.reference - b.dice.below(Bytes{2});
  return index < shape.refs ? static_cast<std::uint32_t>(index) : anywhere;
}

Shape small_shape(Builder& b) {
  const Habits& habits = b.habits;
  if (habits.favourite_count != 0 && !b.dice.one_in(4))
    return habits.favourites[b.dice.below(habits.favourite_count)];
  const auto up_to = [&](Bytes most) { return static_cast<std::uint32_t>(b.dice.scaled(0, most)); };
  const Kind kind = habits.kinds[b.dice.below(habits.kinds.size())];
  if (kind == Kind::byte_array) return {kind, 0, up_to(habits.small_bytes)};
  const std::uint32_t refs = up_to(std::min<Bytes>(habits.small_bytes / 4, 64));
  if (kind == Kind::ref_array || b.profile.has(TENURE_NO_INSTANCES))
    return {Kind::ref_array, refs, 0};
  return {kind, refs % 8, up_to(habits.small_bytes) % 64};
}

Shape shape_of_size(Builder& b, Bytes size) {
  const Layout& layout = b.profile.layout;
  // Any length that rounds up to the same size.
  const auto content = [&](Kind kind) {
    const Bytes padded = less(size, b.dice.below(layout.alignment));
    return std::min<Bytes>(less(padded, layout.header_of(kind)), max_array_length);
  };
  // References cost far more to check than bytes do, so large arrays of them are rare.
  if (size > 256 * kib || !b.dice.one_in(size <= 2 * kib ? 3 : 32))
    return {Kind::byte_array, 0, static_cast<std::uint32_t>(content(Kind::byte_array))};
  if (size > 2 * kib || b.dice.one_in(2) || b.profile.has(TENURE_NO_INSTANCES)) {
    const Bytes refs = (content(Kind::ref_array) + layout.reference - 1) / layout.reference;
    return {Kind::ref_array, static_cast<std::uint32_t>(refs), 0};
  }
  const Bytes fields = content(Kind::instance);
  const Bytes refs = b.dice.scaled(0, fields / layout.reference);
  return {Kind::instance, static_cast<std::uint32_t>(refs),
          static_cast<std::uint32_t>(fields - refs * layout.reference)};
}

Statement any_step(Builder& b) {
  const std::uint64_t work = b.dice.one_in(16) ? b.dice.scaled(0, 1U << 30U) : b.habits.step_work;
  return {.op = Op::gc_step, .amount = b.dice.one_in(4) ? b.dice.scaled(0, work) : work};
}

// A collector may go by the number of objects, by their bytes, or by those with references alone.
Statement any_pressure(Builder& b, Bytes volume) {
  const Bytes most = std::max<Bytes>(volume >> 16U, b.dice.pick({16, 256, 4096}));
  const Kind kind = b.dice.pick({Kind::byte_array, Kind::ref_array, Kind::ref_array});
  const Shape shape = shape_of_length(kind, b.dice.scaled(most / 16, most), b.profile, b.dice);
  return {.op = Op::press, .shape = shape, .amount = 1 + volume / (32 + length_of(shape))};
}

Statement any_setting(const Vocabulary::Knob& knob, Dice& dice) {
  const std::uint64_t any = dice.scaled(knob.least, knob.most);
  const Vocabulary::Value value =
      knob.values.empty()
          ? Vocabulary::Value{no_word,
                              dice.pick<std::uint64_t>({knob.least, knob.least, knob.most, any, any,
                                                        any, dice.between(knob.least, knob.most)})}
          : knob.values[dice.below(knob.values.size())];
  return {.op = Op::set_knob, .word = knob.word, .amount = value.amount, .setting = value.setting};
}

// The object keeps its references, on which the move may count, and at most its payload.
void give_type(Builder& b, Statement& statement) {
  const auto& types = b.profile.vocabulary.types;
  try_each(any_row(b, types.size()), types.size(), [&](std::size_t row) {
    const Vocabulary::Type& type = types[row];
    const std::uint32_t bytes = type.kind == Kind::ref_array ? 0 : statement.shape.bytes;
    const Shape shape{type.kind, statement.shape.refs, std::min(bytes, type.most_bytes)};
    const bool spellable =
        type.kind == Kind::byte_array
            ? shape.refs == 0
            : type.kind == Kind::ref_array || shape.refs + shape.bytes <= max_instance_fields;
    const bool keeps_size = shape.bytes + kib > statement.shape.bytes;
    if (!spellable || !keeps_size || !type.takes(shape)) return false;
    statement.shape = shape;
    statement.word = type.word;
    return true;
  });
}

void give_way(Builder& b, Statement& statement) {
  const auto& ways = b.profile.vocabulary.ways;
  const std::uint32_t refs = b.refs_in(statement.target);
  try_each(any_row(b, ways.size()), refs != 0 ? ways.size() : 0, [&](std::size_t row) {
    const Vocabulary::Way& way = ways[row];
    Statement moved = statement;
    if (way.indexes != TENURE_ANY_INDEX) {
      if (statement.stride != 0) return false;
      // In a long array, the index is the very point.
      if (refs <= 8 && !b.habits.spares_structures && b.dice.one_in(2))
        moved.target_index = way.indexes == TENURE_FIRST_INDEX ? 0 : refs - 1;
    }
    if (!b.profile.vocabulary.suits(way, moved, b.graph())) return false;
    statement = moved;
    statement.word = way.word;
    return true;
  });
}

void give_root_kind(Builder& b, Statement& statement) {
  const auto& kinds = b.profile.vocabulary.root_kinds;
  if (statement.source != no_variable && b.habits.uses(Capability::root_kinds))
    statement.word = kinds[any_row(b, kinds.size())].word;
}

void give_entries(Builder& b, Statement& statement, std::uint64_t entries) {
  const Vocabulary& vocabulary = b.profile.vocabulary;
  const tenure_sorts sort = vocabulary.sort_of(statement.shape.kind, statement.word);
  try_each(b.dice.below(all_weaknesses.size()), all_weaknesses.size(), [&](std::size_t row) {
    const tenure_weak_support& support = vocabulary.support(all_weaknesses[row]);
    if ((support.holders & sort) == 0) return false;
    statement.weakness = all_weaknesses[row];
    statement.amount = std::min<std::uint64_t>(entries, support.most_entries);
    return true;
  });
}

}  // namespace tenure::generator

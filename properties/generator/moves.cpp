// The table of moves, and the mix of them that each scenario gets.
#include "tenure/properties/generator/moves.hpp"

#include <algorithm>
#include <array>

namespace tenure::generator {
namespace {

enum class Cost : std::uint8_t {
  light,
  heavy,   // it goes by the size of the heap
  pauses,  // the same, and it collects
};

struct Move {
  void (*make)(Builder&);
  std::uint32_t weight;
  Cost cost = Cost::light;
  Capability needs = Capability::none;
};

template <Op Which>
constexpr Move plainly(std::uint32_t weight) {
  return {[](Builder& b) { play(b, {.op = Which}); }, weight, Cost::light, form_of(Which).needs};
}

template <Op Which>
constexpr Move in_context(std::uint32_t weight) {
  return {[](Builder& b) { play_in_context(b, Which); }, weight, Cost::light, form_of(Which).needs};
}

// So a statement needs no row of its own.
void any_statement(Builder& b) { play_in_context(b, any_light_op(b)); }

void some_statement_often(Builder& b) {
  const Op op = b.dice.pick({Op::assign, Op::lock, any_light_op(b)});
  play_repeatedly(b, op, b.dice.scaled(9, 33));
}

void press(Builder& b) { play(b, {.op = Op::press}); }

void any_finalizer(Builder& b) {
  const Variable variable = any_referent(b);
  add_finalizer(b, variable);
  if (variable != no_variable && !b.dice.one_in(3)) b.assign(variable);
}

constexpr std::array move_table = [] {
  using enum Cost;
  using enum Capability;
  return std::array{
      Move{new_object, 160},  // stays first: every mix has it
      Move{new_garbage, 60},
      Move{new_telling_object, 8},
      Move{drop, 50},
      Move{any_statement, 24},
      plainly<Op::store>(160),
      in_context<Op::store>(70),
      plainly<Op::load>(50),
      plainly<Op::assign>(24),
      plainly<Op::copy>(30),
      plainly<Op::hash>(40),
      plainly<Op::lock>(20),
      plainly<Op::unlock>(16),
      plainly<Op::rewrite>(10),
      plainly<Op::gc_step>(80),
      plainly<Op::set_knob>(10),
      plainly<Op::refuse>(24),
      plainly<Op::unpin>(16),
      in_context<Op::pin>(30),
      in_context<Op::set_weak_root>(50),
      in_context<Op::get_weak_root>(50),
      in_context<Op::load_weak>(45),
      in_context<Op::load_weak_key>(20),
      Move{move_reference, 24},
      Move{move_reference, 80, light, steps},
      Move{many_steps, 16, light, steps},
      Move{register_root, 40, light, root_kinds},
      Move{unregister_root, 30, light, root_kinds},
      Move{grow_array, 40, light, resizing},
      Move{store_entry, 100, light, weak_entries},
      Move{chain_entries, 8, light, weak_entries},
      Move{any_finalizer, 70, light, finalizers},
      plainly<Op::act>(16),
      plainly<Op::act_on>(50),
      plainly<Op::switch_thread>(10),
      Move{press, 16, heavy, pressing},
      Move{new_table, 20, heavy},
      Move{copy_into_table, 4, heavy},
      Move{flood_table, 3, heavy},
      Move{gather_crowd, 5, heavy},
      Move{some_statement_often, 1, heavy},
      Move{pause, 12, pauses},
      Move{collect_fully, 4, pauses},
      Move{collect_fully, 10, pauses, finalizers},
      Move{interrupt_cycle, 6, pauses, steps},
      Move{share_young, 8, pauses, ways},
      Move{work_in_shifts, 8, pauses, threads},
      Move{age, 3, pauses},
      Move{aim_at_allocation, 8, pauses},
      Move{aim_at_survivors, 4, pauses},
      Move{aim_at_guarantee, 3, pauses},
      Move{aim_at_promotion, 4, pauses},
      Move{aim_at_full_collection, 2, pauses},
  };
}();
static_assert(move_table.size() <= Habits::Mix{}.size());

void make_move(Builder& b, const Habits::Mix& mix) {
  const std::int16_t drawn = b.dice.below(mix.back());
  std::uint16_t chosen = 0;  // counting has no branch to mispredict, as a search would
  for (const std::int16_t total : mix)
    chosen = static_cast<std::uint16_t>(chosen + (total <= drawn ? 1 : 0));
  move_table[chosen].make(b);
}

}  // namespace

void draw_mix(Builder& b) {
  Habits& habits = b.habits;
  // With no `gc minor`, each collection costs an Eden of allocation, so a scenario has fewer moves.
  const bool brisk = !b.profile.can(Capability::minor_on_request);
  // A whole collection ends the cycle that the steps are there to interrupt.
  const bool only_steps = habits.uses(Capability::steps) && b.dice.one_in(2);
  // A narrow mix has a few moves, and the rare ones among them are nearly as likely as the others.
  const bool narrow = b.dice.one_in(6);
  const auto weight_of = [&](const Move& move) -> std::uint32_t {
    if (&move == move_table.data()) return narrow ? 24 : move.weight;
    if (!habits.uses(move.needs) || (only_steps && move.cost != Cost::light)) return 0;
    const std::uint32_t weight = narrow
                                     ? b.dice.pick({0U, 0U, std::min(4 * move.weight, 48U)})
                                     : move.weight * b.dice.pick({0U, 0U, 1U, 1U, 1U, 1U, 2U, 5U});
    return brisk && move.cost == Cost::pauses ? 6 * weight : weight;
  };
  std::uint32_t all = 0;
  std::uint32_t light = 0;
  for (std::size_t row = 0; row < habits.all_moves.size(); ++row) {
    if (row < move_table.size()) {
      const std::uint32_t weight = weight_of(move_table[row]);
      all += weight;
      light += move_table[row].cost == Cost::light ? weight : 0;
    }
    habits.all_moves[row] = static_cast<std::int16_t>(all);
    habits.light_moves[row] = static_cast<std::int16_t>(light);
  }
}

void improvise(Builder& b) { make_move(b, b.habits.all_moves); }

void improvise_lightly(Builder& b, std::uint64_t most) {
  for (std::uint64_t moves = b.dice.scaled(1, most); moves > 0; --moves)
    make_move(b, b.habits.light_moves);
}

void make_each_light_move(Builder& b) {
  for (const Move& move : move_table) {
    if (move.cost == Cost::light && b.habits.uses(move.needs)) move.make(b);
  }
}

Op any_light_op(Builder& b) {
  // Later rows count only where they are of use, so that a seed keeps its cases as the table grows.
  std::size_t rows = forms.size();
  while (forms[rows - 1].op > Op::expect_used && !b.habits.uses(forms[rows - 1])) --rows;
  while (true) {
    const Form& form = forms[b.dice.below(rows)];
    if (is_step(form.op) && !asks_heap(form.op) && form.op != Op::press && b.habits.uses(form))
      return form.op;
  }
}

}  // namespace tenure::generator

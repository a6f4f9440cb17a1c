#include "tenure/properties/generator/workload.hpp"

#include <algorithm>
#include <array>

#include "tenure/properties/generator/sizes.hpp"
#include "tenure/properties/subject/check_plan.hpp"

namespace tenure {
namespace {

struct Theme {
  void (Workload::*write)();
  Bytes old_per_work;  // at most
};

// Each budget takes the themes in turn, so that a short search meets them all. One with a root for
// each object has no short counterexample, so it comes after those that may show the same bug.
constexpr std::array themes{
    Theme{&Workload::wide_table, 32},
    Theme{&Workload::extremes, 256},
    Theme{&Workload::list_linked_last, 32},
    Theme{&Workload::many_minors, 1},
    Theme{&Workload::bulk, 256},
    Theme{&Workload::list_linked_first, 32},
    Theme{&Workload::many_fulls, 1},
    Theme{&Workload::steady_cycle, 1},
    Theme{&Workload::many_roots, 32},
    Theme{&Workload::routine, 16},
    Theme{&Workload::pressure, 64},
    Theme{&Workload::steady_cycle, 1},
    Theme{&Workload::bulk, 256},
};

struct Turn {
  std::uint64_t budget;
  Theme theme;
};

// Each level has four times the budget of the one below, and a third of the cases. The fifth is
// enough for counts past 65,536. A sixth joins in once a search has gone on for a minute or so.
Turn turn_of(std::uint64_t n, const Profile& profile) {
  const int highest = n < 6000 ? 4 : 5;
  int level = 0;
  for (++n; level < highest && n % 3 == 0; n /= 3) ++level;
  const std::uint64_t earlier = level == highest ? n - 1 : n - 1 - n / 3;
  // Starting a process costs as much as a long case does.
  if (profile.has(TENURE_PROCESS_PER_CASE)) level = std::min(level + 2, 4);
  return {std::uint64_t{8192} << 2 * level, themes[earlier % themes.size()]};
}

Capacities draw_roomy_heap(const Plan& plan, const Turn& turn, Dice& dice) {
  const Profile& profile = plan.profile;
  const Bytes old = std::clamp(turn.budget * turn.theme.old_per_work, 256 * kib, 128 * mib);
  Capacities sizes{.old = dice.between(old / 3, old)};
  if (plan.measures.room != 0) sizes.old = std::min(sizes.old, 2 * plan.measures.room);
  sizes.eden = dice.scaled(sizes.old / 64, sizes.old / 3);
  sizes.survivor = dice.scaled(sizes.eden / 8, sizes.eden);
  const Bytes unit = std::max(word_bytes, profile.layout.alignment);
  for (const auto space : {&Capacities::eden, &Capacities::survivor, &Capacities::old}) {
    const Bytes fixed = profile.claims != 0 ? profile.fixed_capacities.*space : 0;
    sizes.*space = round_up(std::max(fixed != 0 ? fixed : sizes.*space, unit), unit);
  }
  return sizes;
}

// The larger the heap, the fewer cases can afford to.
bool can_fill(const Plan& plan, std::uint64_t budget, Dice& dice) {
  const Bytes room = plan.built_in_room();
  return room >= 256 * kib && room <= 256 * mib && !plan.profile.has(TENURE_IS_JVM) &&
         dice.one_in(1 + room / 2048 / budget);
}

}  // namespace

Case generate_long_case(const Plan& plan, std::uint64_t n, Dice& dice) {
  const Turn turn = turn_of(n, plan.profile);
  Settings settings = generate_settings(plan, dice, draw_roomy_heap(plan, turn, dice));
  if (!plan.profile.has(TENURE_IS_JVM)) settings.resident = round_down(settings.resident / 8, kib);
  if (!dice.one_in(4)) {
    // Each minor collection of a crowd is dear, so few should make it old.
    settings.tuning.max_threshold = 1 + dice.below(2U);
    if (settings.tuning.pretenure_bytes < 256) settings.tuning.pretenure_bytes = 0;
    settings.tuning.never_tenure = false;
    plan.profile.flags.apply_to(settings);
  }
  // The author's model only estimates what a subject with no claims does. Its objects may well be
  // twice as large.
  Settings modelled = settings;
  if (plan.profile.claims == 0 && modelled.heap) {
    modelled.heap->old = round_up(modelled.heap->old / 2, word_bytes);
    if (plan.measures.period != 0) modelled.heap->eden = plan.measures.period;
  }
  const bool fills = turn.theme.write == &Workload::pressure && can_fill(plan, turn.budget, dice);
  const std::uint64_t roots = turn.theme.write == &Workload::many_roots
                                  ? telling_count(turn.budget / 24, dice)
                              : fills ? dice.pick({32U, 32U, 56U})
                                      : 0;
  const bool seeks_leaks =
      turn.theme.write == &Workload::steady_cycle && plan.profile.has(TENURE_RECLAIMS);
  Author author(modelled, plan, dice, Workload::own_variables + roots + dice.between(2, 8),
                fills         ? ~0U
                : seeks_leaks ? capabilities_that_end(Check::steady_memory, plan.profile)
                              : 0);
  Workload workload(author, plan, dice, turn.budget, roots);
  (workload.*turn.theme.write)();
  Case made = std::move(author).finish();
  made.scenario.settings = std::move(settings);
  if (fills) made.fuel = unlimited;
  return made;
}

Workload::Workload(Author& author, const Plan& plan, Dice& dice, std::uint64_t budget,
                   std::uint64_t roots)
    : author_(author),
      plan_(plan),
      dice_(dice),
      budget_(budget),
      roots_(roots),
      item_(static_cast<Variable>(own_variables + roots)) {
  author.work_limit = budget + budget / 4;
  author.open_runtime();
  for (Variable each{}; each <= item_; ++each) assign(each);
  author.keep_off_variables_before(item_);
}

std::uint64_t Workload::work_left() const { return budget_ - std::min(budget_, author_.work()); }

void Workload::assign(Variable target, Variable source) {
  author_.add({.op = Op::assign, .target = target, .source = source});
}

void Workload::drop_all() {
  for (Variable each{}; each < author_.variables(); ++each) assign(each);
}

void Workload::allocate(Variable target, Shape shape) {
  author_.add({.op = Op::allocate, .target = target, .shape = shape});
}

// References cost far more to check than bytes do, so most long objects have few.
Shape Workload::any_shape(Bytes longest) {
  const Bytes length = telling_length(dice_.one_in(2) ? 0 : longest / 4, longest, plan_, dice_);
  const bool is_array = dice_.one_in(length <= 256 ? 2 : 8);
  const Kind kind = is_array ? Kind::ref_array : dice_.pick({Kind::instance, Kind::byte_array});
  return shape_of_length(kind, length, plan_.profile, dice_);
}

// Large objects mostly have a space of their own, with its own ways to go wrong.
Shape Workload::large_shape(Bytes longest) {
  const Bytes length = telling_length(longest / 4, longest, plan_, dice_);
  const Kind kind = dice_.pick({Kind::byte_array, Kind::ref_array});
  return shape_of_length(kind, length, plan_.profile, dice_);
}

void Workload::improvise(std::uint64_t most_moves) {
  for (std::uint64_t moves = dice_.scaled(1, most_moves); moves > 0; --moves) {
    author_.improvise_lightly();
  }
}

void Workload::collect(Op collection) {
  if (!author_.add({.op = collection})) provoke();
}

void Workload::provoke() {
  const Statement garbage{
      .shape = {.bytes = static_cast<std::uint32_t>(std::min(author_.capacities().eden, gib))}};
  if (work_of(garbage) < work_left()) return author_.provoke();
  author_.add({.op = Op::gc_full});
}

void Workload::collect_somehow() {
  if (dice_.one_in(6)) return provoke();
  collect(dice_.pick({Op::gc_minor, Op::gc_full}));
}

// Where a subject cannot say that an object is gone, only its overwritten bytes show the loss.
void Workload::reuse(Shape shape, std::uint64_t count) {
  if (plan_.profile.validates_references) return;
  author_.repeat(count, [&] { allocate(no_variable, shape); });
}

// The same for what a full collection may have lost. Garbage dies young, so only objects that
// survive are put in its place.
void Workload::reuse_old(const Recipe& recipe) {
  if (plan_.profile.validates_references) return;
  author_.work_limit = std::max(author_.work_limit, author_.work() + budget_ / 8);
  Crowd survivors{Crowd::list, kept};
  build(survivors, recipe, affordable(recipe, budget_ / 32));
  collect(Op::gc_full);
  promote();
}

// A full collection does not make an object old in every collector, and nor does one minor one.
void Workload::promote() {
  const std::uint64_t most = work_left() / 4 / author_.work_of_collection();
  const std::uint64_t minors = std::min<std::uint64_t>(dice_.pick({0, 1, 2, 3, 3, 4, 16}), most);
  author_.repeat(minors, [&] { collect(Op::gc_minor); });
  if (minors < 3 || dice_.one_in(2)) collect(Op::gc_full);
}

}  // namespace tenure

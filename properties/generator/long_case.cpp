// A long case spends a budget of work on making some number large. It has a crowd of some form and
// count, which is disturbed and then collected, once or in many rounds.
#include <algorithm>
#include <array>

#include "tenure/properties/generator/disturbances.hpp"
#include "tenure/properties/subject/check_plan.hpp"

namespace tenure::generator {
namespace {

using Collect = void (*)(Builder&);

// Which number gets the budget.
enum class Large : std::uint8_t {
  count,
  exact_count,  // with a collection at each exact count on the way
  volume,       // both the count and the length of the members
  length,
  garbage,
  rounds,       // both the count and the rounds
  collections,  // rounds that are as short as can be
};

struct Scale {
  Large large;
  Bytes old_per_work;                 // at most
  Collect collect = collect_somehow;  // at the end of each round

  [[nodiscard]] bool has_rounds() const { return large >= Large::rounds; }
};

// Each budget takes the rows of these tables, and the disturbances, in turn. The three lengths have
// no common factor, so a short search meets each row, and a longer one each combination.
constexpr auto scales = std::to_array<Scale>({{Large::count, 64},
                                              {Large::garbage, 16},
                                              {Large::count, 64},
                                              {Large::collections, 1, collect_young},
                                              {Large::volume, 256},
                                              {Large::rounds, 1, collect_fully},
                                              {Large::count, 64},
                                              {Large::length, 256},
                                              {Large::exact_count, 256},
                                              {Large::volume, 256},
                                              {Large::collections, 1, collect_fully},
                                              {Large::rounds, 1},
                                              {Large::exact_count, 256}});

// A marker that goes down a list's link first stacks all the members, so the link is tried on both
// sides. A chain is a list with no members: marking it by recursion overflows the usual 8M stack.
struct Figure {
  Crowd::Form form;
  std::uint32_t link = 0;
  bool is_sparse = false;
  bool is_chain = false;
};
constexpr auto figures = std::to_array<Figure>({{.form = Crowd::list, .is_chain = true},
                                                {Crowd::roots},
                                                {Crowd::table},
                                                {Crowd::roots},
                                                {Crowd::list, 0},
                                                {.form = Crowd::table, .is_sparse = true},
                                                {Crowd::list, 1}});

struct Turn {
  Work budget;
  std::uint64_t number;  // among the cases with this budget
};

// Each level has four times the budget of the one below, and a third of the cases. The fifth is
// enough for counts past 65,536. A sixth joins in once a search has gone on for a minute or so.
Turn turn_of(std::uint64_t n, const Profile& profile) {
  const bool is_slow = profile.has(TENURE_SLOW);
  const int highest = (n < 6000 ? 4 : 5) - (is_slow ? 1 : 0);
  int level = 0;
  for (++n; level < highest && n % 3 == 0; n /= 3) ++level;
  const std::uint64_t earlier = level == highest ? n - 1 : n - 1 - n / 3;
  // Starting a process costs as much as a long case does.
  if (profile.has(TENURE_PROCESS_PER_CASE)) level = std::min(level + 2, 4);
  return {Work{is_slow ? 1024U : 8192U} << 2 * level, earlier};
}

// A refusal is excused by the room that young may need, so a heap to be filled has little of that.
Settings draw_roomy_settings(const Plan& plan, Bytes most_old, bool to_fill, Dice& dice) {
  const Profile& profile = plan.profile;
  const Bytes old = std::clamp(most_old, 256 * kib, 128 * mib);
  Capacities sizes{.old = dice.between(old / 3, old)};
  if (plan.measures.room != 0) sizes.old = std::min(sizes.old, 2 * plan.measures.room);
  sizes.eden = dice.scaled(sizes.old / 64, sizes.old / (to_fill ? 24 : 3));
  sizes.survivor = dice.scaled(sizes.eden / 8, sizes.eden);
  const Bytes unit = std::max(word_bytes, profile.layout.alignment);
  for (const auto space : {&Capacities::eden, &Capacities::survivor, &Capacities::old}) {
    const Bytes fixed = profile.claims != 0 ? profile.fixed_capacities.*space : 0;
    sizes.*space = round_up(std::max(fixed != 0 ? fixed : sizes.*space, unit), unit);
  }
  Settings settings = generate_settings(plan, dice, sizes);
  if (!profile.has(TENURE_IS_JVM)) settings.resident = round_down(settings.resident / 8, kib);
  if (dice.one_in(4)) return settings;
  // Each minor collection of a crowd is dear, so few should make it old.
  settings.tuning.max_threshold = 1 + dice.below(2U);
  if (settings.tuning.pretenure_bytes < 256) settings.tuning.pretenure_bytes = 0;
  settings.tuning.never_tenure = false;
  profile.flags.apply_to(settings);
  return settings;
}

// Any that the work left allows.
const Disturbance& any_disturbance(Builder& b, const Cast& cast, Disturbance::Reach most) {
  if (cast.room > 64 * b.work_left()) most = std::min(most, Disturbance::lasting);
  const bool copies = cast.crowd.is_sparse() && b.dice.one_in(2);
  while (true) {
    const Disturbance& drawn = disturbances()[b.dice.below(disturbances().size())];
    if (drawn.reach <= most && (drawn.copies || !copies)) return drawn;
  }
}

// Where a subject cannot say that an object is gone, only its overwritten bytes show the loss.
void collect_and_reuse(Builder& b, const Cast& cast, Collect collect) {
  collect(b);
  if (!b.profile.validates_references) b.repeat(cast.crowd.count, {.shape = cast.young});
}

void disturb(Builder& b, Cast& cast, const Disturbance& disturbance) {
  if (!b.habits.uses(Capability::steps) || b.dice.one_in(3)) return disturbance.happen(b, cast);
  within_a_cycle(b, [&] { disturbance.happen(b, cast); });
}

// Strangers are a few of any size among the members, and are met in whatever state those put the
// collector in.
void assemble(Builder& b, Cast& cast, Work work) {
  Crowd& crowd = cast.crowd;
  const std::uint64_t count = telling_count(affordable(b, crowd, work), b.dice);
  // The subject has a slot for each variable, and it may be those that count.
  build(b, crowd, less(count, crowd.form == Crowd::roots && count > 64 ? raw(b.unused()) : 0));
  const std::uint64_t strangers = std::min(b.dice.scaled(2, 16), crowd.count / 16);
  if (strangers == 0 || !crowd.member.shape || b.dice.one_in(3)) return;
  const Bytes most = std::min({256 * kib, work, b.capacities().old / 64});
  Member stranger = any_member(b, tiny_length);
  const Bytes length = telling_length(most / 8 + word_bytes, most, b.plan, b.dice);
  const Kind kind = b.dice.pick({Kind::ref_array, Kind::ref_array, Kind::instance});
  stranger.shape = shape_of_length(kind, length, b.profile, b.dice);
  const std::uint64_t gap = crowd.count / strangers;
  visit(b, crowd, {strangers, gap, b.dice.pick({Bytes{0}, gap - 1})}, [&](Place place) {
    make(b, stranger);
    put(b, place, item);
  });
}

// A table that is just full goes wrong where one with room to spare does not. So a collection comes
// at each exact count of members, and then after each of the last few exact counts of stores.
void assemble_exactly(Builder& b, Cast& cast, std::uint64_t members) {
  Crowd& crowd = cast.crowd;
  crowd.member = {.shape = crowd.member.shape, .touches = crowd.member.touches};
  crowd.member.shared = b.dice.one_in(3);
  const bool asks = b.profile.can(Capability::minor_on_request);
  const Collect collect = asks && b.dice.one_in(2) ? collect_young : collect_fully;
  const std::vector<std::uint64_t> counts = exact_counts(prepare(b, crowd, members));
  for (const std::uint64_t count : counts) {
    if (b.work_left() == 0) break;
    grow(b, crowd, count - crowd.count);
    collect(b);
  }
  promote(b);
  const std::uint64_t most = crowd.count >> b.dice.pick({0, 0, 1, 2});
  for (const std::uint64_t count : counts) {
    if (count > most || count < most * 3 / 4 || b.work_left() == 0) continue;
    visit(b, crowd, {count}, [&](Place place) {
      b.allocate(item, cast.young = {.bytes = 8});
      put(b, place, item);
    });
    collect_and_reuse(b, cast, collect_young);
  }
}

// The crowd has most of the budget, and is worth nothing until something happens to it.
void live_once(Builder& b, Cast& cast, const Disturbance& first, Work budget) {
  const Work end = b.work() + budget * 3 / 4;
  b.within(budget / 2, [&] { promote(b); });
  b.within(budget / 3, [&] {
    // Long members are not replaced, since they are the point.
    if (cast.longest > tiny_length && !cast.crowd.member.child && !cast.crowd.is_sparse()) return;
    renew(b, cast.crowd, cast.young);
    collect_and_reuse(b, cast, collect_young);
  });
  const int least_turns = cast.crowd.is_sparse() ? 4 : 1;
  for (int turn = 0; turn < (b.work() < end ? 12 : least_turns); ++turn) {
    const bool fills = turn == 0 && first.reach == Disturbance::filling;
    b.within(std::max(budget * 2 / 5, fills ? std::min<Work>(cast.room / 32, 3 * mib) : 0), [&] {
      disturb(b, cast, turn == 0 ? first : any_disturbance(b, cast, Disturbance::filling));
      collect_and_reuse(b, cast, collect_somehow);
    });
  }
  if (cast.crowd.member.shape) b.within(budget / 3, [&] { thin(b, cast); });
  if (b.profile.validates_references) return;
  // Garbage dies young, so only objects that survive take the place of what a full collection lost.
  b.within(budget / 4, [&] {
    cast.other.member = cast.crowd.member;
    build(b, cast.other, affordable(b, cast.other, budget / 32));
    collect_fully(b);
    promote(b);
  });
}

// The crowd gets young members in each round, while a counter of collections wraps. Or it is made
// and dropped in each, so that the heap should stop growing, even if one small object of each round
// stays. The other crowd is left alone for just so many rounds as make a stamp on it look fresh.
void live_in_rounds(Builder& b, Cast& cast, Collect collect, Work budget, Work each) {
  const bool is_short = each < 64;
  const bool anew = !is_short && !b.dice.one_in(3);
  const bool keeps_one = anew && b.dice.one_in(2);
  if (cast.longest > 256) cast.other.member = any_member(b, tiny_length);
  build(b, cast.other, 1);
  if (!anew) b.within(4 * each, [&] { assemble(b, cast, is_short ? 0 : each); });
  promote(b);
  const auto round = [&] {
    const Bytes largest = std::min(b.capacities().old / 4, 32 * kib);
    if (anew && b.dice.one_in(2)) b.allocate(cast.kept, any_shape(b, largest));
    if (anew) assemble(b, cast, each / 2);
    if (anew && !b.dice.one_in(3)) b.dice.one_in(4) ? promote(b) : collect_somehow(b);
    if (!anew || b.dice.one_in(2)) renew(b, cast.crowd, cast.young);
    if (!is_short && b.dice.one_in(2))
      any_disturbance(b, cast, Disturbance::passing).happen(b, cast);
    if (keeps_one && cast.other.form == Crowd::list) grow(b, cast.other, 1);
    if (anew) disband(b, cast.crowd);
    collect(b);
  };
  const std::uint64_t rounds = std::bit_floor(budget / each);
  for (const std::uint64_t count : {rounds - b.dice.pick({0U, 1U, 1U, 2U}), 2 + rounds / 64}) {
    b.within(256, [&] { renew(b, cast.other, cast.young); });
    collect(b);
    b.repeat(count, [&] { b.within(each, round); });
  }
  b.within(256, [&] { renew(b, cast.other, cast.young); });
  collect(b);
  collect_fully(b);
}

// `each` is the work of a round.
Bytes longest_member(Builder& b, Large large, Work budget, Work each) {
  const Bytes old = b.capacities().old;
  if (large == Large::length) return std::min(budget * 16, old / 4);
  if (large == Large::volume) {
    const Bytes most = std::min(old / 32, 256 * kib);
    return b.dice.scaled(b.dice.pick({Bytes{128}, most / 16}), most);
  }
  if (large != Large::rounds) return tiny_length;
  const Bytes most = std::min(std::max(each * 64, 32 * kib), old / 8);
  return b.dice.pick({tiny_length, b.dice.scaled(64, most), most});
}

void write_long_case(Builder& b, Cast& cast, Scale scale, bool is_chain, const Disturbance& first,
                     Work budget) {
  const Work each = scale.large == Large::rounds ? b.dice.scaled(64, budget / 256) : 32;
  cast.longest = longest_member(b, scale.large, budget, each);
  if (first.reach == Disturbance::filling) {
    // The most references and the longest payload so far also excuse a refusal.
    cast.longest = std::min(cast.longest, cast.room / 64);
    cast.crowd.sparse = false;
  }
  b.within(scale.has_rounds() ? each : budget, [&] {
    cast.other.member = any_member(b, cast.longest);
    if (!is_chain || cast.longest > tiny_length) cast.crowd.member = cast.other.member;
  });
  // Else each link would have entries or a finalizer, at several times the cost.
  if (is_chain) b.habits.weak_rarity = b.habits.finalizer_rarity = 0;
  // Far fewer rounds or members than this would show nothing.
  const Work least_work = std::min(8 * budget, 64 * kib);
  b.within(std::max(2 * budget, least_work), [&] {
    switch (scale.large) {
      case Large::rounds:
      case Large::collections:
        return live_in_rounds(b, cast, scale.collect, budget, each);
      case Large::garbage:
        if (has_bounded_memory(b.profile)) churn(b, 768 * budget);
        budget /= 16;
        [[fallthrough]];
      case Large::count:
      case Large::volume:
        cast.crowd.member.shared = scale.large != Large::volume && !is_chain && b.dice.one_in(16);
        assemble(b, cast, is_chain ? budget * 9 / 16 : budget / 2);
        break;
      case Large::length:
        build(b, cast.crowd, b.dice.between(2, 4));
        break;
      case Large::exact_count:
        assemble_exactly(b, cast, std::bit_floor(std::max<Work>(budget / 32, 1024)) + 1);
        break;
    }
    live_once(b, cast, first, budget);
  });
}

}  // namespace
}  // namespace tenure::generator

namespace tenure {

Case generate_long_case(const Plan& plan, std::uint64_t n, Dice& dice) {
  using namespace generator;
  const Profile& profile = plan.profile;
  const auto [budget, turn] = turn_of(n, profile);
  const Scale scale = scales[turn % scales.size()];
  Figure figure = figures[turn % figures.size()];
  // Rounds cannot have a statement for each root, and a table is one more long object.
  if (scale.has_rounds() && figure.form == Crowd::roots) figure.form = Crowd::table;
  if (scale.large == Large::length) figure = {.form = Crowd::table, .is_sparse = true};

  const Disturbance* first = &disturbances()[turn % disturbances().size()];
  const bool may_fill = first->reach == Disturbance::filling;
  Settings settings = draw_roomy_settings(plan, budget * scale.old_per_work, may_fill, dice);
  const Bytes room =
      plan.built_in_room() != 0 ? plan.built_in_room() : capacities(settings).total();
  // The larger the heap, the fewer cases can afford to fill it.
  const bool fills = may_fill && !scale.has_rounds() && room <= 256 * mib &&
                     !profile.has(TENURE_IS_JVM) && dice.one_in(1 + room / kib / budget);
  if (may_fill && !fills) first = &disturbances().back();

  // The model only estimates what a subject with no claims does. Its objects may well be twice as
  // large.
  Settings modelled = settings;
  if (profile.claims == 0 && modelled.heap) {
    modelled.heap->old = round_up(fills ? room : modelled.heap->old / 2, word_bytes);
    if (plan.measures.period != 0) modelled.heap->eden = plan.measures.period;
  }
  // The model's own garbage would count as work for as long as its old generation kept it.
  if (scale.large == Large::garbage && modelled.heap && has_bounded_memory(profile))
    modelled.heap = {8 * mib, mib, 4 * mib};
  std::uint32_t left_out = 0;
  if (profile.has(TENURE_RECLAIMS) && scale.large == Large::rounds)
    left_out = capabilities_that_end(Check::steady_memory, profile);
  if (fills) left_out = capabilities_that_end(Check::bounded_memory, profile);
  if (scale.large == Large::garbage) left_out = ~0U;

  const std::uint64_t roots = figure.form == Crowd::roots ? std::max<Work>(budget / 24, 1100) : 0;
  const Builder::Variables variables{
      .common = static_cast<std::uint32_t>(working_variables + dice.between(1, 6)),
      .spare = static_cast<std::uint32_t>(3 + (scale.has_rounds() ? 0 : 40) + roots)};
  Builder b(std::move(modelled), plan, dice, variables, left_out);
  b.habits.spares_structures = true;
  open_runtime(b);
  const auto claim = [&] {
    const Variable variable = b.claim();
    b.write({.op = Op::assign, .target = variable});
    return variable;
  };
  Cast cast{.crowd = {figure.form, figure.link, figure.is_sparse, claim()},
            .other = {scale.has_rounds() || dice.one_in(2) ? Crowd::list : Crowd::table,
                      dice.below(2U), false, claim()},
            .kept = claim(),
            .longest = tiny_length,
            .room = room};
  if (figure.form == Crowd::roots) {
    cast.crowd.root = b.claim();
    const auto& kinds = profile.vocabulary.root_kinds;
    if (!kinds.empty() && dice.one_in(2)) cast.crowd.kind = kinds[dice.below(kinds.size())].word;
  }
  write_long_case(b, cast, scale, figure.is_chain, *first, budget);
  Case made = std::move(b).finish();
  made.scenario.settings = std::move(settings);
  return made;
}

}  // namespace tenure

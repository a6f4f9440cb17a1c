// The follower on steps whose order is hidden: honest ones, and damaged ones.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <functional>

#include "shuffled.hpp"
#include "tenure/model/serial/rules.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure {
namespace {

Scenario parse(const std::string& text) { return parse_scenario({"", text}); }

// Lists of up to `scale` cells that come and go, in a heap that they often fill. Old holders that
// die while they hold a list make dead survivors.
Scenario crowded_scenario(Dice& dice, std::uint64_t scale) {
  Policy policy = presets()[dice.below(presets().size())];
  for (const RuleRow& rule : rule_rows) {
    if (rule.collector == policy.collector && dice.one_in(8))
      rule.field.set(policy.rules, dice.below(rule.variants.size()));
  }
  const auto bytes = [&](Bytes least, Bytes most) {
    return 8 * dice.between(least * scale, most * scale);
  };
  const Bytes eden = bytes(12, 40);
  const Bytes reserve = dice.one_in(2) ? 0 : serial::old_reserve;
  std::string text = fmt::format("policy {}\nheap eden={} survivor={} old={}\n", to_string(policy),
                                 eden, bytes(3, 14), bytes(12, 70) + (scale > 50 ? reserve : 0));
  text += "a = null\nb = null\nc = null\nh = null\nk = null\n";
  const auto name = [&] { return "abchk"[dice.below(5)]; };
  for (int i = 0; i < 40; ++i) {
    const char list = "abc"[dice.below(3)];
    const char holder = "hk"[dice.below(2)];
    const auto grow = [&](char head) {
      const std::uint64_t sizes = dice.between(1, std::min<std::uint64_t>(scale + 1, 6));
      std::string pushes = fmt::format("repeat {} {{\n", dice.between(1, 3 * scale / sizes));
      for (std::uint64_t k = 0; k < sizes; ++k) {
        pushes +=
            fmt::format("t = new Object[{0}]\nt[0] = {1}\n{1} = t\n", dice.between(1, 12), head);
      }
      return pushes + "}\nt = null\n";
    };
    const std::string collect = dice.one_in(2) ? "gc minor\n" : "gc full\n";
    const std::string orphan = fmt::format("{0}[0] = {1}\n{1} = null\n{0} = null\n", holder, list);
    const std::string garbage = fmt::format("new byte[{}]\n", dice.below(2 * eden));
    const std::array choices{
        grow(list),
        fmt::format("{0} = new Object[4]\n{1} = null\ngc full\n{2}{3}{4}{5}{6}", holder, list,
                    grow(list), dice.one_in(3) ? "gc minor\n" + grow(list) : "", orphan,
                    grow("abc"[dice.below(3)]), dice.one_in(2) ? garbage : collect),
        fmt::format("{} = new Object[4]\n", holder),
        fmt::format("{0}[{1}] = {2}\n{2} = null\n", holder, dice.below(4), list),
        orphan,
        fmt::format("{} = null\n", list),
        fmt::format("{} = null\n", name()),
        garbage,
        fmt::format(fmt::runtime(dice.one_in(2) ? "hash {0}\n" : "lock {0}\nunlock {0}\n"), name()),
        collect};
    text += choices[dice.below(choices.size())];
  }
  Scenario scenario = parse(text);
  Tuning& tuning = scenario.settings.tuning;
  tuning.max_threshold = dice.one_in(2) ? 15 : dice.below(4U);
  tuning.target_survivor_percent = dice.one_in(2) ? 50 : dice.below(101U);
  tuning.dead_wood_percent = dice.one_in(3) ? 5 : dice.below(60U);
  tuning.promoted_padding = dice.below(4U);
  return scenario;
}

// One slip, with the totals mended so that only the rules can give it away.
Observation damaged(const Shuffled& honest, Dice& dice) {
  Observation seen = honest.seen;
  std::vector<Placement>& objects = seen.objects;
  const auto size = [&](const Placement& object) { return honest.graph[object.id].size; };
  const auto any = [&]() -> Placement& { return objects[dice.below(objects.size())]; };
  const auto any_space = [&] { return all_spaces[dice.below(all_spaces.size())]; };
  const auto nudge = [&](auto& number, std::uint32_t by) {
    number = number < by || dice.one_in(2) ? number + by : number - by;
  };
  const auto slide = [&](const std::vector<Placement*>& row) {
    BySpace<Bytes> used;
    used[Space::old] = seen.used[Space::old];
    const Space* space = sliding_order.data();
    for (Placement* object : row) {
      while (*space != Space::to && used[*space] + size(*object) > honest.config.capacity(*space))
        ++space;
      used[object->space = *space] += size(*object);
    }
  };
  for (const Placement& object : objects) seen.used[object.space] -= size(object);
  std::stable_partition(objects.begin(), objects.end(),
                        [](const Placement& each) { return each.space == Space::old; });
  const auto slid_again = [&] {
    std::vector<Placement*> row;
    for (Placement& object : objects) {
      if (object.id != honest.fresh) row.push_back(&object);
    }
    slide(row);
  };
  using Damage = std::function<void()>;
  const std::vector<Damage> of_totals{
      [&] { nudge(seen.threshold, 1); },
      [&] { seen.threshold = dice.one_in(2) ? honest.config.tuning.max_threshold : 1; },
      [&] { nudge(seen.full_collections, 1); },
      [&] { nudge(seen.used[Space::old], 8 + 8 * dice.below(8U)), slid_again(); },
      [&] { seen.used[Space::old] = honest.config.resident, slid_again(); }};
  const std::vector<Damage> of_objects{
      [&] { nudge(any().age, 1); },
      [&] { any().space = any_space(); },
      [&] { std::swap(any(), any()), slid_again(); },
      [&] {
        std::rotate(objects.begin(), objects.begin() + dice.below(std::ssize(objects)),
                    objects.end()),
            slid_again();
      },
      [&] { objects.erase(objects.begin() + dice.below(std::ssize(objects))), slid_again(); },
      [&] { std::ranges::for_each(objects, [](Placement& each) { each.space = Space::eden; }); },
      [&] { std::ranges::for_each(objects, [](Placement& each) { each.age = 0; }); },
      [&] {
        if (honest.op != Op::allocate) return;
        std::erase_if(objects, [&](const Placement& each) { return each.id == honest.fresh; });
        seen.out_of_memory = dice.one_in(3);
        seen.placed = seen.out_of_memory ? std::nullopt : std::optional(any_space());
        if (seen.placed)
          objects.push_back({honest.graph[honest.fresh].number, honest.fresh, *seen.placed});
      }};
  const auto& damages = objects.empty() || dice.one_in(3) ? of_totals : of_objects;
  damages[dice.below(damages.size())]();
  std::ranges::stable_sort(objects, {}, &Placement::space);
  for (const Placement& object : objects) seen.used[object.space] += size(object);
  return seen;
}

// Knows nothing of the follower: it keeps every state that some orders lead to, by trying them all.
class EveryOrder final : public Witness {
 public:
  static constexpr std::size_t most_survivors = 6;

  explicit EveryOrder(const Shuffled& honest) : honest_(honest), states_{honest.heap} {}

  // Returns all that the step could have shown, or nothing when it has too many orders.
  std::vector<Observation> follow() {
    std::vector<Observation> possible;
    std::vector<Heap> states;
    for (const Heap& before : states_) {
      const bool may_hide = honest_.seen.full_collections != before.full_collections;
      order_ = may_hide ? survivors(honest_.graph, before) : honest_.order;
      if (may_hide && order_.size() > most_survivors) return {};
      if (may_hide) std::ranges::sort(order_, {}, &Cell::id);
      do {
        Heap heap = before;
        Trace trace{.wanted = false};
        const auto placed =
            advance({honest_.config, honest_.graph, heap, trace, *this}, honest_.op, honest_.fresh);
        const Observation seen = observe(honest_.graph, heap, honest_.op, placed,
                                         heap.collections() != before.collections());
        if (std::ranges::count(possible, seen) == 0) possible.push_back(seen);
        if (seen == honest_.seen && std::ranges::count(states, heap) == 0) states.push_back(heap);
        if (heap.minor_collections == before.minor_collections) break;
      } while (may_hide && std::ranges::next_permutation(order_, {}, &Cell::id).found);
    }
    states_ = std::move(states);
    return possible;
  }

  void arrange(std::vector<Cell>& survivors) override {
    if (!order_.empty()) survivors = order_;
  }

 private:
  const Shuffled& honest_;
  std::vector<Heap> states_;
  std::vector<Cell> order_;
};

struct Ruling {
  bool passed;
  bool loose;
};

Ruling ruling_of(Follower follower, const Shuffled& honest, const Observation& seen) {
  const std::uint64_t loose = follower.exactness().loose;
  const bool passed = !follower.follow({honest.op, honest.fresh, seen});
  return {passed, follower.exactness().loose != loose};
}

// TENURE_EFFORT multiplies the number of cases.
std::uint64_t cases(std::uint64_t usual) {
  const char* effort = std::getenv("TENURE_EFFORT");
  return usual * (effort != nullptr ? std::stoull(effort) : 1);
}

TEST(HiddenOrder, verdicts_are_those_of_trying_every_order) {
  std::uint64_t possible = 0;
  std::uint64_t impossible = 0;
  std::uint64_t missed_by_search = 0;
  std::uint64_t missed_by_bounds = 0;
  for (std::uint64_t seed = 0; seed < cases(600); ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    Shuffled honest(crowded_scenario(dice, 1), seed);
    EveryOrder oracle(honest);
    Follower searching(honest.scenario.settings, honest.graph, {});
    Follower bounded(honest.scenario.settings, honest.graph, {.search_work = 0});
    while (honest.next()) {
      std::vector<Observation> legal = oracle.follow();
      if (legal.empty()) break;
      if (honest.hid_an_order()) {
        for (std::size_t i = 0; i < 12; ++i) {
          const Observation seen = i < 3 ? legal[dice.below(legal.size())] : damaged(honest, dice);
          const Ruling by_search = ruling_of(searching, honest, seen);
          const Ruling by_bounds = ruling_of(bounded, honest, seen);
          if (std::ranges::count(legal, seen) != 0) {
            ++possible;
            ASSERT_TRUE(by_search.passed);
            ASSERT_TRUE(by_bounds.passed);
          } else if (seen.full_collections != searching.heap().full_collections) {
            ++impossible;
            missed_by_search += by_search.passed ? 1 : 0;
            missed_by_bounds += by_bounds.passed ? 1 : 0;
          }
        }
      }
      ASSERT_FALSE(searching.follow(honest.step()));
      ASSERT_FALSE(bounded.follow(honest.step()));
    }
  }
  fmt::print("{} possible steps, {} impossible: the search missed {}, the bounds alone {}\n",
             possible, impossible, missed_by_search, missed_by_bounds);
  EXPECT_GT(impossible, 10'000U);
  EXPECT_EQ(missed_by_search, 0U);
  EXPECT_LT(missed_by_bounds * 100, impossible);
}

struct Totals {
  Exactness searching;
  std::uint64_t with_dead_survivors = 0;
  std::uint64_t refuted = 0;  // damaged steps, by the search
  std::uint64_t missed_by_bounds = 0;
};

// With too many survivors to try every order, the search is the judge of the bounds.
Totals follow_crowded(std::uint64_t scale, std::uint64_t count) {
  Totals totals;
  for (std::uint64_t seed = 0; seed < cases(count) && !testing::Test::HasFailure(); ++seed) {
    Dice dice(seed);
    const bool lazy = seed % 2 == 0;
    Shuffled honest(crowded_scenario(dice, scale), seed, lazy);
    const auto follower = [&](std::uint64_t work) {
      return Follower(honest.scenario.settings, honest.graph, {lazy, work});
    };
    std::array followers{follower(Follower::Options{}.search_work),
                         follower(dice.scaled(1, 100'000)), follower(0)};
    while (honest.next() && !testing::Test::HasFailure()) {
      if (honest.hid_an_order()) {
        const Observation seen = damaged(honest, dice);
        const Ruling by_search = ruling_of(followers.front(), honest, seen);
        const Ruling by_bounds = ruling_of(followers.back(), honest, seen);
        EXPECT_TRUE(by_bounds.passed || !by_search.passed ||
                    followers.front().exactness().loose != 0 || by_search.loose)
            << "seed " << seed;
        totals.with_dead_survivors += honest.trace.has(Outcome::held_by_old) ? 1 : 0;
        totals.refuted += by_search.passed ? 0 : 1;
        totals.missed_by_bounds += by_bounds.passed && !by_search.passed ? 1 : 0;
      }
      for (Follower& each : followers) {
        const auto violation = each.follow(honest.step());
        EXPECT_FALSE(violation) << "seed " << seed << ": " << violation.value_or(Violation{}).what;
        if (honest.seen.collected && !violation) each.heap().check(honest.config, honest.graph);
      }
    }
    totals.searching.hidden += followers.front().exactness().hidden;
    totals.searching.loose += followers.front().exactness().loose;
  }
  fmt::print(
      "{} hidden steps, {} with dead survivors, {} loose; {} damaged ones refuted, {} of them by "
      "the search alone\n",
      totals.searching.hidden, totals.with_dead_survivors, totals.searching.loose, totals.refuted,
      totals.missed_by_bounds);
  return totals;
}

TEST(HiddenOrder, honest_logs_pass_whatever_the_budget_and_nearly_all_exactly) {
  for (const auto& [scale, count] : {std::pair(3, 600), {20, 100}, {1000, 8}}) {
    SCOPED_TRACE(scale);
    const Totals totals = follow_crowded(scale, count);
    EXPECT_GT(totals.with_dead_survivors, count / 2U);
    EXPECT_LT(totals.searching.loose * 20, totals.searching.hidden);
    EXPECT_LT(totals.missed_by_bounds * 20, totals.refuted);
  }
}

TEST(HiddenOrder, a_list_left_in_eden_is_refused_at_any_size) {
  for (const int cells : {2'000, 4'000, 100'000}) {
    Shuffled honest(parse(fmt::format("policy textbook\nlist = null\nrepeat {} {{\n"
                                      "t = new Object[1]\nt[0] = list\nlist = t\n}}\ngc full\n",
                                      cells)),
                    1);
    Follower searching(honest.scenario.settings, honest.graph, {});
    Follower bounded(honest.scenario.settings, honest.graph, {.search_work = 0});
    while (honest.next() && !honest.seen.collected) {
      ASSERT_FALSE(searching.follow(honest.step()) || bounded.follow(honest.step()));
    }
    Observation seen = honest.seen;
    for (Placement& object : seen.objects) object.space = Space::eden;
    std::swap(seen.used[Space::eden], seen.used[Space::old]);
    EXPECT_FALSE(ruling_of(searching, honest, seen).passed) << cells;
    EXPECT_FALSE(ruling_of(bounded, honest, seen).passed) << cells;
    const Ruling of_truth = ruling_of(searching, honest, honest.seen);
    EXPECT_TRUE(of_truth.passed && !of_truth.loose) << cells;
  }
}

}  // namespace
}  // namespace tenure

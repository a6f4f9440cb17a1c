// The follower on steps whose order is hidden: honest ones, and damaged ones.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <functional>

#include "shuffled.hpp"
#include "tenure/model/serial/rules.hpp"
#include "tenure/properties/search/counterexample.hpp"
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

// A few objects about the size of Parallel's buffers, or of its regions, in a heap that they fill.
Scenario buffered_scenario(Dice& dice) {
  const Bytes unit = dice.pick({kib, kib, 48 * kib});
  const auto bytes = [&](Bytes least, Bytes most) {
    return 8 * dice.between(least * unit / 8, most * unit / 8);
  };
  const Bytes eden = bytes(30, 90);
  std::string text = fmt::format(
      "policy parallel-{}\nheap eden={} survivor={} old={}\n"
      "flags -XX:-UseAdaptiveSizePolicy -XX:MaxTenuringThreshold={} -XX:MarkSweepDeadRatio={}\n"
      "a = null\nb = null\nc = null\nd = null\n",
      dice.pick({8, 11, 17, 25}), eden, bytes(10, 70), bytes(20, 120), dice.pick({0, 1, 15}),
      dice.below(60));
  const auto name = [&] { return "abcd"[dice.below(4)]; };
  for (int i = 0; i < 40; ++i) {
    const std::array choices{fmt::format("{} = new Object[{}]\n", name(), dice.scaled(1, 5 * kib)),
                             fmt::format("{} = new byte[{}]\n", name(),
                                         dice.pick({bytes(0, 4), bytes(3, 20), bytes(0, 40)})),
                             fmt::format("{}[0] = {}\n", name(), name()),
                             fmt::format("{} = null\n", name()),
                             fmt::format("new byte[{}]\n", dice.below(eden + eden / 4)),
                             fmt::format("gc {}\n", dice.one_in(3) ? "full" : "minor")};
    text += choices[dice.below(choices.size())];
  }
  return parse(text);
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
  explicit EveryOrder(const Shuffled& honest) : honest_(honest), states_{honest.heap} {}

  // Returns all that the step could have shown, or nothing when it has too many orders.
  std::vector<Observation> follow() {
    std::vector<Observation> possible;
    std::vector<Heap> states;
    for (const Heap& before : states_) {
      choices_ = following::Choices(721);
      may_hide_ = honest_.seen.full_collections != before.full_collections;
      do {
        Heap heap = before;
        Trace trace{.wanted = false};
        const auto placed =
            advance({honest_.config, honest_.graph, heap, trace, *this}, honest_.op, honest_.fresh);
        if (choices_.overflowed()) return {};
        const Observation seen = observe(honest_.graph, heap, honest_.op, placed,
                                         heap.collections() != before.collections());
        if (std::ranges::count(possible, seen) == 0) possible.push_back(seen);
        if (seen == honest_.seen && std::ranges::count(states, heap) == 0) states.push_back(heap);
      } while (choices_.next());
    }
    states_ = std::move(states);
    return possible;
  }

  void arrange(std::vector<Cell>& survivors) override {
    if (!may_hide_ && !honest_.order.empty()) survivors = honest_.order;
    for (std::size_t i = survivors.size(); may_hide_ && i > 1; --i) {
      std::swap(survivors[i - 1], survivors[choices_.pick(i)]);
    }
  }

 private:
  const Shuffled& honest_;
  std::vector<Heap> states_;
  following::Choices choices_{1};
  bool may_hide_ = false;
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

struct Verdicts {
  std::uint64_t possible = 0;
  std::uint64_t possible_but_loose = 0;
  std::uint64_t impossible = 0;
  std::uint64_t passed_exactly = 0;  // of the impossible ones
  std::uint64_t passed_loosely = 0;
  std::uint64_t passed_with_no_search = 0;
};

Verdicts against_every_order(std::uint64_t count, Scenario (*write)(Dice&)) {
  Verdicts all;
  for (std::uint64_t seed = 0; seed < cases(count) && !testing::Test::HasFailure(); ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    Shuffled honest(write(dice), seed);
    EveryOrder oracle(honest);
    Follower searching(honest.scenario.settings, honest.graph, {});
    Follower idle(honest.scenario.settings, honest.graph, {.search_work = 0});
    while (honest.next() && !testing::Test::HasFailure()) {
      std::vector<Observation> legal = oracle.follow();
      if (legal.empty()) break;
      for (std::size_t i = 0; i < 8 && honest.hid_an_order(); ++i) {
        const Observation seen = i < 3 ? legal[dice.below(legal.size())] : damaged(honest, dice);
        const Ruling by_search = ruling_of(searching, honest, seen);
        const bool by_idle = ruling_of(idle, honest, seen).passed;
        if (std::ranges::count(legal, seen) != 0) {
          ++all.possible;
          all.possible_but_loose += by_search.loose ? 1 : 0;
          EXPECT_TRUE(by_search.passed);
          EXPECT_TRUE(by_idle);
        } else if (seen.full_collections != searching.heap().full_collections) {
          ++all.impossible;
          (by_search.loose ? all.passed_loosely : all.passed_exactly) += by_search.passed ? 1 : 0;
          all.passed_with_no_search += by_idle ? 1 : 0;
        }
      }
      for (Follower* each : {&searching, &idle}) {
        const auto violation = each->follow(honest.step());
        EXPECT_FALSE(violation) << describe(violation.value_or(Violation{}), honest.scenario);
      }
    }
  }
  fmt::print(
      "{} possible steps, {} of them loose; {} impossible, of which {} passed exactly, {} loosely, "
      "and {} with no search\n",
      all.possible, all.possible_but_loose, all.impossible, all.passed_exactly, all.passed_loosely,
      all.passed_with_no_search);
  return all;
}

TEST(HiddenOrder, verdicts_on_serial_are_those_of_trying_every_order) {
  const Verdicts all =
      against_every_order(250, [](Dice& dice) { return crowded_scenario(dice, 1); });
  EXPECT_GT(all.impossible, 4'000U);
  EXPECT_EQ(all.passed_exactly, 0U);
  EXPECT_EQ(all.passed_loosely, 0U);
  EXPECT_LT(all.passed_with_no_search * 10, all.impossible);
}

TEST(HiddenOrder, verdicts_on_parallel_are_those_of_trying_every_order) {
  const Verdicts all = against_every_order(500, buffered_scenario);
  EXPECT_GT(all.impossible, 4'000U);
  EXPECT_LT(all.passed_exactly * 500, all.impossible);
  EXPECT_LT(all.passed_loosely * 20, all.impossible);
  EXPECT_LT(all.possible_but_loose * 20, all.possible);
}

// These have too many survivors to try every order.
TEST(HiddenOrder, honest_logs_pass_whatever_the_budget_and_most_exactly) {
  for (const auto& [scale, count] : {std::pair(3, 100), {20, 20}, {1000, 4}}) {
    Exactness all;
    for (std::uint64_t seed = 0; seed < cases(count) && !HasFailure(); ++seed) {
      Dice dice(seed);
      const bool lazy = seed % 2 == 0;
      Scenario scenario = crowded_scenario(dice, scale);
      if (scale == 1000 && seed % 4 < 2)
        scenario.settings.policy = preset_for(Collector::parallel, lazy ? 25 : 8);
      scenario.settings.tuning.adaptive = false;
      Shuffled honest(std::move(scenario), seed, lazy);
      const auto follower = [&](std::uint64_t work) {
        return Follower(honest.scenario.settings, honest.graph, {lazy, work});
      };
      std::array followers{follower(Follower::Options{}.search_work), follower(0)};
      while (honest.next() && !HasFailure()) {
        for (Follower& each : followers) {
          const auto violation = each.follow(honest.step());
          EXPECT_FALSE(violation) << "scale " << scale << ", seed " << seed << ": "
                                  << describe(violation.value_or(Violation{}), honest.scenario);
          if (honest.seen.collected && !violation) each.heap().check(honest.config, honest.graph);
        }
      }
      all.hidden += followers.front().exactness().hidden;
      all.loose += followers.front().exactness().loose;
    }
    fmt::print("scale {}: {} hidden steps, {} loose\n", scale, all.hidden, all.loose);
    EXPECT_LT(all.loose * 4, all.hidden) << scale;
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

#include <gtest/gtest.h>

#include <algorithm>
#include <stdexcept>

#include "shuffled.hpp"
#include "tenure/model/serial/rules.hpp"
#include "tenure/properties/checker/follow/follower.hpp"
#include "tenure/properties/checker/machine.hpp"
#include "tenure/properties/generator/scenarios.hpp"
#include "tenure/scenario/input_error.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure {
namespace {

TEST(Model, padded_average_rounds_as_hotspot_does) {
  const Settings settings;
  Heap heap(settings);
  for (const auto& [sample, expected] : std::vector<std::pair<Bytes, Bytes>>{{4194320, 4194320},
                                                                             {1000008, 4992898},
                                                                             {0, 4135834},
                                                                             {0, 3700809},
                                                                             {7340048, 7325443}}) {
    heap.promotions.sample(sample, settings.tuning);
    EXPECT_EQ(heap.promotions.expected(settings.policy.rules.guarantee), expected);
  }
}

TEST(Model, the_heap_check_finds_each_broken_invariant) {
  const Scenario scenario = parse_scenario(
      {"", "policy textbook\na = new Object[1]\nb = new byte[8]\na[0] = b\nb = null\n"});
  Machine machine(scenario);
  for (const Statement& statement : scenario.statements) machine.step(statement);
  machine.heap().check(machine.config(), machine.graph());
  using Harm = void (*)(Heap&);
  for (const Harm harm : std::initializer_list<Harm>{
           [](Heap& heap) { heap.used[Space::old] += 8; },
           [](Heap& heap) { heap.place(Space::from, heap.cells[Space::eden][0]); },
           [](Heap& heap) { heap.place(Space::old, {.size = 8}); },
           [](Heap& heap) { heap.cells[Space::eden][0].age = 16; },
           [](Heap& heap) { heap.clear(Space::eden); },
           [](Heap& heap) {
             heap.used[Space::eden] -= heap.cells[Space::eden].back().size;
             heap.cells[Space::eden].pop_back();
           },
           [](Heap& heap) { heap.threshold = 16; }, [](Heap& heap) { heap.tight = true; }}) {
    Heap heap = machine.heap();
    harm(heap);
    EXPECT_THROW(heap.check(machine.config(), machine.graph()), std::logic_error);
  }
}

TEST(Model, a_policy_reads_back_with_its_variants) {
  const Policy policy = parse_policy("textbook  dynamic-age=cumulative pretenure=above");
  EXPECT_EQ(policy.rules.dynamic_age, DynamicAge::cumulative);
  EXPECT_EQ(to_string(policy), "textbook dynamic-age=cumulative");
  for (const char* wrong : {"hotspot-9", "textbook age=1", "textbook flow", "textbook flow=fast"}) {
    EXPECT_THROW(parse_policy(wrong), InputError) << wrong;
  }
}

// Five objects, of which to-space has room for some.
TEST(Follower, accepts_every_visiting_order_and_nothing_else) {
  const Scenario scenario = parse_scenario(
      {"",
       "policy textbook\nheap eden=1K survivor=96 old=1K\na = new byte[0]\nb = new byte[8]\n"
       "c = new byte[16]\nd = new byte[32]\ne = new byte[56]\n"});
  const By<ObjectId, Bytes> sizes{0, 16, 24, 32, 48, 72};
  const auto observe = [&](const std::vector<ObjectId>& order, auto is_copied) {
    Observation seen{.collected = true};
    std::vector<Placement> promoted;
    for (const ObjectId id : order) {
      const bool copied = is_copied(id, seen.used[Space::from]);
      const Space space = copied ? Space::from : Space::old;
      (copied ? seen.objects : promoted)
          .push_back({ObjectNumber{raw(id)}, id, space, copied ? 1U : 0U});
      seen.used[space] += sizes[id];
    }
    seen.objects.insert(seen.objects.end(), promoted.begin(), promoted.end());
    seen.threshold = seen.used[Space::from] > 48 ? 1 : 15;
    return seen;
  };
  const auto accepted = [&](const Observation& outcome) {
    Graph graph(scenario.variables, {});
    Follower follower(scenario.settings, graph, {});
    Observation seen{.threshold = 15, .placed = Space::eden};
    for (const Statement& statement : scenario.statements) {
      const ObjectId fresh = graph.begin_new(statement);
      seen.used[Space::eden] += graph[fresh].size;
      EXPECT_FALSE(follower.follow({Op::allocate, fresh, seen}));
      graph.finish_new(statement.target, fresh);
    }
    return !follower.follow({Op::gc_minor, null_object, outcome});
  };

  std::vector<Observation> legal;
  std::vector<ObjectId> order;
  for (ObjectId id{1}; id < sizes.limit(); ++id) order.push_back(id);
  do {
    legal.push_back(
        observe(order, [&](ObjectId id, Bytes used) { return used + sizes[id] <= 96; }));
  } while (std::ranges::next_permutation(order).found);
  do {
    for (unsigned copied = 0; copied < 32; ++copied) {
      const Observation seen =
          observe(order, [&](ObjectId id, Bytes) { return (copied >> (raw(id) - 1) & 1) != 0; });
      ASSERT_EQ(accepted(seen), std::ranges::count(legal, seen) != 0);
    }
  } while (std::ranges::next_permutation(order).found);
}

Exactness follow_shuffled(std::uint64_t search_work) {
  Exactness total;
  for (std::uint64_t index = 0; index < 600; ++index) {
    Shuffled honest(generate_case({{.claims = TENURE_WHOLE_POLICY,
                                    .capabilities = bit_of(Capability::none) |
                                                    bit_of(Capability::minor_on_request) |
                                                    bit_of(Capability::hashes)},
                                   std::nullopt,
                                   HeapSizes::tiny},
                                  1, index)
                        .scenario,
                    index);
    Follower follower(honest.scenario.settings, honest.graph, {.search_work = search_work});
    while (honest.next()) {
      if (const auto violation = follower.follow(honest.step())) {
        ADD_FAILURE() << "case " << index << ": " << violation->signature() << ", "
                      << violation->what;
        return total;
      }
    }
    total.hidden += follower.exactness().hidden;
    total.loose += follower.exactness().loose;
  }
  return total;
}

TEST(Follower, finds_hidden_orders) {
  const Exactness exactness = follow_shuffled(Follower::Options{}.search_work);
  EXPECT_GT(exactness.hidden, 500U);
  EXPECT_LT(exactness.loose * 50, exactness.hidden);
}

TEST(Follower, raises_no_false_alarm_when_the_search_runs_out) {
  EXPECT_GT(follow_shuffled(0).loose, 50U);
}

}  // namespace
}  // namespace tenure

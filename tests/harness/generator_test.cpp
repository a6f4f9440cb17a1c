// What the generator reaches, seen on the model alone.
#include <gtest/gtest.h>

#include <set>

#include "subjects.hpp"
#include "tenure/properties/generator/moves.hpp"

namespace tenure {
namespace {

Plan plan_for_a_runtime() { return seeded_search(test_subject("wayward.so"), 0).source.plan; }

Plan plan_with(std::initializer_list<Capability> capabilities) {
  Plan plan{{.traits = TENURE_RECLAIMS, .validates_references = true}};
  for (const Capability each : capabilities) plan.profile.capabilities |= bit_of(each);
  return plan;
}

// Shows `before` each step that can run.
template <class Before>
void play_on_model(const Scenario& scenario, Before before) {
  Machine machine(scenario);
  Cursor cursor(scenario.statements);
  while (const Statement* statement = cursor.next()) {
    if (machine.graph().obstacle(*statement)) continue;
    before(*statement, machine.graph());
    machine.step(*statement);
  }
}

TEST(Generator, draws_each_statement_from_the_table_alone) {
  Plan plan = plan_for_a_runtime();
  plan.profile.capabilities |= bit_of(Capability::hashes) | bit_of(Capability::locks);
  std::set<Op> played;
  for (std::uint64_t seed = 0; seed < 40; ++seed) {
    Dice dice(seed);
    generator::Builder b({.heap = Capacities{16 * kib, 8 * kib, 256 * kib}}, plan, dice, {6});
    for (int count = 0; count < 400; ++count) {
      const Form& form = forms[dice.below(forms.size())];
      if (is_step(form.op) && play(b, {.op = form.op})) played.insert(form.op);
      if (count % 4 == 0) play(b, {.op = Op::allocate});
    }
  }
  for (const Form& form : forms) EXPECT_EQ(played.contains(form.op), is_step(form.op)) << form.name;
}

TEST(Generator, collects_at_exactly_a_telling_count) {
  Plan plan = plan_with({Capability::minor_on_request, Capability::locks, Capability::root_kinds});
  plan.profile.vocabulary.root_kinds = plan_for_a_runtime().profile.vocabulary.root_kinds;
  std::set<std::string> reached;
  // The long cases of a default search on a runtime, but for the largest.
  for (std::uint64_t n = 0; n < 250; ++n) {
    if ((n + 1) % 9 == 0) continue;
    Dice dice(n);
    std::size_t stores = 0;
    const auto note = [&](const Statement& statement, const Graph& graph) {
      stores += statement.op == Op::store ? 1 : 0;
      if (statement.op != Op::gc_minor && statement.op != Op::gc_full) return;
      const auto count = [&](const char* thing, std::size_t number) {
        if (number == 1024) reached.insert(thing);
      };
      count("stores", std::exchange(stores, 0));
      if (graph.slots() < 1024 && graph.roots().size() < 1024) return;
      const std::vector<ObjectId>& live = graph.list_reachable();
      count("objects", live.size());
      count("roots", graph.roots().size() - std::ranges::count(graph.roots(), null_object));
      count("registrations", graph.registered().size());
      count("locks",
            std::ranges::count_if(live, [&](ObjectId id) { return graph[id].locks != 0; }));
    };
    play_on_model(generate_long_case(plan, n, dice).scenario, note);
  }
  EXPECT_EQ(reached,
            (std::set<std::string>{"locks", "objects", "registrations", "roots", "stores"}));
}

TEST(Generator, leaves_a_collector_to_itself_for_a_gigabyte) {
  Plan plan = plan_for_a_runtime();
  plan.profile.traits |= TENURE_RECLAIMS;
  const Case made = generate_case(plan, 1, 5183);  // of a default search's 8,000
  Bytes allocated = 0;
  std::size_t most_live = 0;
  bool is_left_alone = true;
  play_on_model(made.scenario, [&](const Statement& statement, const Graph& graph) {
    const std::set ends{Op::gc_minor, Op::gc_full,    Op::set_knob, Op::pin,
                        Op::resize,   Op::store_weak, Op::finalize, Op::gc_step};
    is_left_alone &= !ends.contains(statement.op) && statement.weakness == Weakness::none;
    if (!is_left_alone) return;
    allocated += statement.shape.bytes;
    most_live = std::max(most_live, graph.list_reachable().size());
  });
  EXPECT_GT(allocated, gib);
  EXPECT_LE(most_live, 5U);
  EXPECT_LT(made.fuel, 8'000'000U);
}

TEST(Generator, a_small_size_gives_few_steps) {
  const Plan plan = plan_for_a_runtime();
  const auto steps_at = [&](int size) {
    std::uint64_t steps = 0;
    for (std::uint64_t seed = 0; seed < 100; ++seed) {
      Dice dice(seed);
      steps += count_steps(generate_short_case(plan, dice, size).scenario.statements);
    }
    return steps / 100;
  };
  EXPECT_LT(steps_at(0), 10U);
  EXPECT_LT(steps_at(10), 50U);
  EXPECT_GT(steps_at(100), 100U);
}

TEST(Generator, a_case_depends_on_its_seed_and_index_and_keeps_to_the_longest_object) {
  Plan plan = plan_for_a_runtime();
  plan.longest_object = 600;
  for (std::uint64_t index = 7; index < 800; index += 8) {
    const Case made = generate_case(plan, 3, index);
    ASSERT_LE(longest_object_in(made.scenario), plan.longest_object) << index;
    ASSERT_TRUE(made.scenario == generate_case(plan, 3, index).scenario) << index;
    ASSERT_FALSE(made.scenario == generate_case(plan, 4, index).scenario) << index;
  }
}

}  // namespace
}  // namespace tenure

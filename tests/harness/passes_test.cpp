// The shrinker alone, on failures among much noise.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <map>

#include "subjects.hpp"
#include "tenure/properties/checker/machine.hpp"
#include "tenure/properties/generator/dice.hpp"
#include "tenure/properties/shrinker/shrinker.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure {
namespace {

using Noise = std::function<std::string(Dice&)>;

std::string small_allocation(Dice& dice) { return fmt::format("new byte[{}]", dice.below(200)); }

// Each statement that matters comes after its share of the noise.
std::string among(std::size_t count, const Noise& noise, const std::vector<std::string>& needles) {
  Dice dice(1);
  std::string text;
  for (const std::string& needle : needles) {
    for (std::size_t i = 0; i < count / needles.size(); ++i) text += noise(dice) + "\n";
    text += needle + "\n";
  }
  return text;
}

Finding shrunk_on(const SubjectSpec& subject, const std::string& text, unsigned jobs = 1) {
  Worker worker(subject);
  const auto test = [&](std::span<const Scenario> batch, Work fuel) {
    std::vector<Verdict> verdicts;
    for (const Scenario& each : batch)
      verdicts.push_back(worker.check(each, {.lenient = true, .fuel = fuel}));
    return verdicts;
  };
  const Scenario scenario = parse_scenario({"", text});
  const Violation violation = worker.check(scenario, {}).violation.value();
  Finding result = shrink(test, worker.profile(), {scenario, violation}, {.jobs = jobs});
  EXPECT_FALSE(result.interrupted);
  // It is not lenient, so each statement must be able to run.
  EXPECT_EQ(worker.check(result.scenario, {}).violation.value().signature(), violation.signature());
  return result;
}

// With no subject: a scenario fails if the predicate holds.
Finding shrunk_while(const std::function<bool(const Scenario&)>& fails, const std::string& text) {
  const Violation violation{.rule = Rule::expectation};
  const auto test = [&](std::span<const Scenario> batch, Work /*fuel*/) {
    Verdict verdict{.work = count_steps(batch.front().statements)};
    if (fails(batch.front())) verdict.violation = violation;
    return std::vector{verdict};
  };
  return shrink(test, {}, {parse_scenario({"", text}), violation});
}

std::string statements_in(const Finding& finding) {
  return format_scenario({{}, finding.scenario.variables, finding.scenario.statements, true});
}

TEST(Passes, find_a_crash_among_allocations_whatever_their_number) {
  const std::vector<std::string> needles{"a = new byte[0]", "gc minor", "gc minor", "hash a"};
  const Finding few = shrunk_on(crooked("exits"), among(100, small_allocation, needles));
  const Finding many = shrunk_on(crooked("exits"), among(30'000, small_allocation, needles));
  EXPECT_EQ(statements_in(many), "a = new byte[0]\ngc minor\ngc minor\nhash a\n");
  EXPECT_EQ(many.scenario, few.scenario);
  EXPECT_LT(many.attempts, few.attempts + 150);
}

TEST(Passes, find_a_failure_among_stores_to_many_variables) {
  std::string text;
  for (int i = 0; i < 300; ++i) text += fmt::format("n{} = new Object[4]\n", i);
  const auto busy = [](Dice& dice) {
    const int one = dice.below(300);
    const int other = dice.below(300);
    return dice.pick({fmt::format("n{} = new Object[{}]", one, 4 + other % 5),
                      fmt::format("n{}[{}] = n{}", one, other % 4, other),
                      fmt::format("n{} = n{}", one, other)});
  };
  text += among(20'000, busy, {"a = new byte[0]", "hash a", "gc full", "hash a"});
  EXPECT_LE(count_statements(shrunk_on(crooked("changes-hash"), text).scenario), 4U);
}

TEST(Passes, ask_for_the_collections_that_allocations_started) {
  const auto some_survive = [](Dice& dice) {
    return (dice.one_in(3) ? fmt::format("v{} = ", dice.below(333)) : "") + small_allocation(dice);
  };
  const std::string text = "policy textbook\nheap eden=30000 survivor=60000 old=8M\n" +
                           among(10'000, some_survive, {""});
  const Finding finding = shrunk_on(find_subject("heap:hotspot-17"), text);
  EXPECT_EQ(finding.violation.rule, Rule::dynamic_age);
  EXPECT_EQ(finding.scenario.settings.policy.preset, "textbook");
  EXPECT_LE(count_statements(finding.scenario), 4U);
}

TEST(Passes, leave_a_subject_with_no_policy_no_settings_whatever_the_jobs) {
  const std::string text =
      "policy hotspot-25\n-Xmx40M -XX:MaxTenuringThreshold=3\n" +
      among(5000, small_allocation, {"a = new byte[9]", "pin a", "gc full", "gc full"});
  const Finding alone = shrunk_on(test_subject("wayward.so:pin-moves"), text);
  EXPECT_EQ(format_scenario(alone.scenario), statements_in(alone));
  EXPECT_LE(count_statements(alone.scenario), 3U);
  const Finding together = shrunk_on(test_subject("wayward.so:pin-moves"), text, 3);
  EXPECT_EQ(together.scenario, alone.scenario);
  EXPECT_EQ(together.attempts, alone.attempts);
}

TEST(Passes, drop_a_variable_that_only_takes_an_object_over) {
  const auto stores_another = [](const Scenario& scenario) {
    std::map<Variable, int> held;
    int objects = 0;
    for (const Statement& each : scenario.statements) {
      if (each.op == Op::allocate) held[each.target] = ++objects;
      if (each.op == Op::assign) held[each.target] = held[each.source];
      if (each.op == Op::store && held[each.target] == 1 && held[each.source] == 2) return true;
    }
    return false;
  };
  const std::string text = "a = new Object[1]\nb = a\na = new byte[0]\nb[0] = a\n";
  EXPECT_EQ(count_statements(shrunk_while(stores_another, text).scenario), 3U);
}

TEST(Passes, write_a_count_as_a_loop) {
  const auto fails = [](const Scenario& scenario) {
    std::size_t allocations = 0;
    Cursor cursor(scenario.statements);
    while (const Statement* each = cursor.next()) allocations += each->op == Op::allocate ? 1 : 0;
    return allocations >= 65'536;
  };
  const Finding finding = shrunk_while(fails, among(66'000, small_allocation, {""}));
  EXPECT_EQ(statements_in(finding), "repeat 65536 {\n  new byte[0]\n}\n");
  EXPECT_FALSE(finding.interrupted);
}

TEST(Passes, put_a_crowd_of_variables_into_an_array) {
  const auto fails = [](const Scenario& scenario) {
    Machine machine(scenario);
    machine.stand_in_for({.capabilities = ~0U}, count_steps(scenario.statements));
    return std::ranges::count(scenario.statements, Op::gc_full, &Statement::op) != 0 &&
           machine.heap().cells[Space::old].size() > 500;
  };
  std::string text;
  for (int i = 0; i < 600; ++i) text += fmt::format("v{} = new byte[8]\n", i);
  EXPECT_LE(count_statements(shrunk_while(fails, text + "gc full").scenario), 6U);
}

TEST(Passes, say_when_too_many_statements_are_left_to_try_each) {
  const std::string text = among(5100, small_allocation, {""});
  const auto fails = [statements = parse_scenario({"", text}).statements](const Scenario& each) {
    return std::ranges::equal(each.statements, statements, {}, &Statement::shape,
                              &Statement::shape);
  };
  const Finding finding = shrunk_while(fails, text);
  EXPECT_TRUE(finding.interrupted);
  EXPECT_LT(finding.attempts, 5100U);
}

}  // namespace
}  // namespace tenure

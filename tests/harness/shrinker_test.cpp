#include "tenure/properties/shrinker/shrinker.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "subjects.hpp"
#include "tenure/properties/generator/author.hpp"
#include "tenure/properties/shrinker/edits.hpp"
#include "tenure/properties/shrinker/order.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure {
namespace {

using testing::HasSubstr;

Finding find_and_shrink(Worker& worker, std::optional<Policy> policy = std::nullopt) {
  Search plan = seeded_search(worker.spec(), 5000);
  plan.source.plan.policy = policy;
  const Worker::Stop stop = search(worker.spec(), plan).stop.value();
  return shrink(worker, plan.source.make(stop.index).scenario, stop.violation,
                {policy.has_value()});
}

std::string signature_of(Worker& worker, const Scenario& scenario, bool lenient) {
  const auto violation = worker.check(scenario, {.lenient = lenient}).violation;
  return violation ? violation->signature() : "passes";
}

// It replays from its text, and stops failing that way without any one of its statements.
void expect_minimal(Worker& worker, const Finding& finding) {
  const std::string text = format_scenario(finding.scenario);
  EXPECT_EQ(signature_of(worker, parse_scenario({"shrunk.gc", text}), false),
            finding.violation.signature())
      << text;
  EXPECT_LE(count_statements(finding.scenario), 8U) << text;
  for (std::size_t i = 0; i < finding.scenario.statements.size(); ++i) {
    if (finding.scenario.statements[i].op == Op::end) continue;
    Scenario shorter = finding.scenario;
    erase_statements(shorter, i);
    tidy(shorter);
    EXPECT_NE(signature_of(worker, shorter, true), finding.violation.signature()) << text << i;
  }
}

TEST(Shrinker, shows_where_the_textbook_is_wrong) {
  Worker worker(find_subject("heap:hotspot-17"));
  const Finding finding = find_and_shrink(worker, parse_policy("textbook"));
  EXPECT_EQ(finding.scenario.settings.policy.preset, "textbook");
  expect_minimal(worker, finding);
}

TEST(Shrinker, folds_repetition) {
  Worker worker(crooked("wraps-age"));
  const Finding finding = find_and_shrink(worker);
  EXPECT_THAT(format_scenario(finding.scenario),
              HasSubstr("a = new byte[0]\nrepeat 15 {\n  gc minor\n}\n"));
  expect_minimal(worker, finding);
}

TEST(Shrinker, makes_no_loop_that_shifts_a_huge_array) {
  const auto edits_for = [](const std::string& length) {
    const Scenario scenario =
        parse_scenario({"", "a = new Object[" + length +
                                "]\nb = new byte[0]\na[0] = b\ncopy a[0] a[1] 1\n"
                                "copy a[0] a[2] 2\ncopy a[0] a[4] " +
                                length + " - 4\n"});
    return fold_repeats({scenario}).size();
  };
  EXPECT_EQ(edits_for("8"), 1U);
  EXPECT_EQ(edits_for("1M"), 0U);
}

TEST(Shrinker, folds_stores_along_a_table_into_a_loop_that_counts) {
  std::string text = "a = new Object[64]\n";
  for (int i = 0; i < 20; ++i) text += fmt::format("b = new byte[0]\na[{}] = b\n", 3 * i + 1);
  const Scenario scenario = parse_scenario({"", text});
  std::vector<std::string> folded;
  for (const Edit& edit : fold_runs({scenario})) {
    Scenario edited = scenario;
    edit(edited);
    folded.push_back(format_scenario(edited));
  }
  EXPECT_THAT(folded, testing::Contains(
                          HasSubstr("repeat 20 {\n  b = new byte[0]\n  a[3 * i + 1] = b\n}")));
}

TEST(Shrinker, a_crash_is_a_finding_with_its_frame) {
  Worker worker(crooked("crashes"));
  const Finding finding = find_and_shrink(worker);
  EXPECT_THAT(finding.violation.signature(), HasSubstr("crash: Segmentation fault in "));
  expect_minimal(worker, finding);
}

TEST(Shrinker, an_exit_a_hang_and_a_blow_up_are_findings_too) {
  const Scenario scenario = parse_scenario(
      {"",
       "heap eden=1K survivor=1K old=32K\na = new byte[0]\nb = a\ngc minor\ngc minor\nhash a\n"});
  for (const auto& [bend, signature] :
       {std::pair("exits", "crash: exit with status 0"), std::pair("hangs", "hang"),
        std::pair("hogs", "memory-blow-up")}) {
    Worker worker(crooked(bend));
    const Finding finding = shrink(worker, scenario, {});
    EXPECT_THAT(finding.violation.signature(), testing::StartsWith(signature));
    EXPECT_EQ(count_statements(finding.scenario), 4U);
  }
}

TEST(Shrinker, a_failure_that_does_not_repeat_is_flaky_and_kept_whole) {
  Worker worker(crooked("flaky"));
  const Finding finding = find_and_shrink(worker);
  EXPECT_TRUE(finding.flaky);
  EXPECT_EQ(finding.scenario, generate_case({worker.probed_profile()}, 1, 19).scenario);
}

Scenario ten_thousand_statements(const Profile& profile) {
  Dice dice(1);
  const Plan plan{profile};
  Author author({.heap = Capacities{16 * kib, 8 * kib, 256 * kib}}, plan, dice);
  while (author.steps() < 10'000) author.improvise();
  Scenario scenario = std::move(author).finish().scenario;
  unroll(scenario);
  std::erase_if(scenario.statements, [](const Statement& each) { return each.op == Op::hash; });
  for (Variable each{}; each < scenario.variables.limit(); ++each)
    scenario.statements.push_back({.op = Op::assign, .target = each});
  scenario.settings.heap->old *= 4;
  scenario.statements.insert(scenario.statements.end(), {{.op = Op::gc_full},
                                                         {.target = Variable{0}},
                                                         {.op = Op::gc_minor},
                                                         {.op = Op::gc_minor},
                                                         {.op = Op::hash, .source = Variable{0}}});
  return scenario;
}

TEST(Shrinker, takes_ten_thousand_statements_and_stops_when_interrupted) {
  Worker worker(crooked("exits"));
  const Scenario scenario = ten_thousand_statements(worker.profile());
  std::uint64_t attempts_while_long = 0;
  const auto count = [&](const Finding& best) {
    if (best.scenario.statements.size() > 100) attempts_while_long = best.attempts;
  };
  const Finding finding = shrink(worker, scenario, {}, {.on_progress = count});
  ASSERT_FALSE(finding.flaky);
  EXPECT_LT(attempts_while_long, 150U);
  expect_minimal(worker, finding);

  const Finding partial =
      shrink(worker, scenario, {}, {.on_progress = [](const Finding&) { interrupted = true; }});
  interrupted = false;
  EXPECT_TRUE(partial.interrupted);
  EXPECT_LT(partial.scenario.statements.size(), scenario.statements.size());
  EXPECT_EQ(signature_of(worker, partial.scenario, false), finding.violation.signature());
}

}  // namespace
}  // namespace tenure

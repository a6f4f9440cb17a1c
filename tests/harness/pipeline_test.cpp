
#include "tenure/properties/search/pipeline.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <set>

#include "subjects.hpp"
#include "tenure/properties/shrinker/order.hpp"
#include "tenure/scenario/edits.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure {
namespace {

using testing::HasSubstr;

Finding find_and_shrink(Worker& worker, std::optional<Policy> policy = std::nullopt) {
  Search plan = seeded_search(worker.spec(), 5000);
  plan.source.plan.policy = policy;
  const Worker::Stop stop = search(worker.spec(), plan).stop.value();
  return investigate(worker, {plan.source.make(stop.index).scenario, stop.violation},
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

TEST(Pipeline, shows_where_the_textbook_is_wrong) {
  Worker worker(find_subject("heap:hotspot-17"));
  const Finding finding = find_and_shrink(worker, parse_policy("textbook"));
  EXPECT_EQ(finding.scenario.settings.policy.preset, "textbook");
  expect_minimal(worker, finding);
}

TEST(Pipeline, folds_repetition) {
  Worker worker(crooked("wraps-age"));
  const Finding finding = find_and_shrink(worker);
  EXPECT_THAT(format_scenario(finding.scenario),
              HasSubstr("a = new byte[0]\nrepeat 15 {\n  gc minor\n}\n"));
  expect_minimal(worker, finding);
}

TEST(Pipeline, a_crash_is_a_finding_with_its_frame) {
  Worker worker(crooked("crashes"));
  const Finding finding = find_and_shrink(worker);
  EXPECT_THAT(finding.violation.signature(), HasSubstr("crash: Segmentation fault in "));
  expect_minimal(worker, finding);
}

TEST(Pipeline, an_exit_a_hang_and_a_blow_up_are_findings_too) {
  const Scenario scenario = parse_scenario(
      {"",
       "heap eden=1K survivor=1K old=32K\na = new byte[0]\nb = a\ngc minor\ngc minor\nhash a\n"});
  for (const auto& [bend, signature] :
       {std::pair("exits", "crash: exit with status 0"), std::pair("hangs", "hang"),
        std::pair("hogs", "memory-blow-up")}) {
    SubjectSpec subject = crooked(bend);
    subject.timeout = std::chrono::milliseconds(200);
    Worker worker(subject);
    const Finding finding = investigate(worker, {scenario});
    EXPECT_THAT(finding.violation.signature(), testing::StartsWith(signature));
    EXPECT_EQ(count_statements(finding.scenario), 4U);
  }
}

std::string needs_of_failure(const SubjectSpec& subject, const std::string& text) {
  Worker worker(subject);
  const Scenario scenario = parse_scenario({"", text});
  return to_string(investigate(worker, {scenario}).needs.value());
}

TEST(Pipeline, a_need_is_what_no_other_statement_could_stand_in_for) {
  EXPECT_EQ(
      needs_of_failure(crooked("changes-hash"),
                       "a = new Object[9]; a[4] = a; lock a; hash a; gc minor; gc minor; gc full"),
      "hash");
  EXPECT_EQ(needs_of_failure(test_subject("wayward.so:pin-moves"),
                             "a = new byte[9] ; weak w = a; pin a; gc full; gc full"),
            "pin");
}

TEST(Pipeline, stops_when_interrupted_with_the_best_so_far) {
  Worker worker(crooked("exits"));
  std::string text = "heap eden=1M survivor=1K old=32K\n";
  for (int i = 0; i < 1000; ++i) text += fmt::format("b = new byte[{}]\n", i % 37);
  const Scenario scenario =
      parse_scenario({"", text + "a = new byte[0]; gc minor; gc minor; hash a"});
  const Counterexample partial =
      investigate(worker, {scenario}, {.on_progress = [](const Finding&) { interrupted = true; }});
  interrupted = false;
  EXPECT_TRUE(partial.interrupted);
  EXPECT_FALSE(partial.needs);
  EXPECT_LT(partial.scenario.statements.size(), scenario.statements.size());
  EXPECT_THAT(signature_of(worker, partial.scenario, false), HasSubstr("crash: exit"));
}

std::string without(const std::string& names, const std::string& text) {
  Scenario scenario = parse_scenario({"", text});
  Exclusions{parse_ingredients(names)}.apply(scenario, 0);
  scenario.terse = true;
  return format_scenario(scenario);
}

TEST(Ingredients, each_kind_is_left_out) {
  const std::string array = "a = new Object[7]\n";
  EXPECT_EQ(without("finalize, lock", array + "finalize a then a = it; lock a; unlock a"), array);
  EXPECT_EQ(without("gc full,weak", "a = new Object[7] weak(keys=1); weak w = a; gc full"), array);
  EXPECT_EQ(without("box,push", "a = new Object[7] as box; a[1] = a via push"),
            array + "a[1] = a\n");
  EXPECT_EQ(without("mode = fast", "set mode fast; set mode slow"), "set mode slow\n");
  EXPECT_EQ(
      without("MaxTenuringThreshold", "-XX:MaxTenuringThreshold=1\npolicy hotspot-17\n" + array),
      array);
  EXPECT_EQ(without("refs=7,refs=8", array), "a = new Object[9]\n");
  EXPECT_EQ(without("refs>=8", "a = new Object[900]"), array);
  EXPECT_EQ(without("index=3", array + "repeat 2 { a[i + 2] = a }"),
            array + "repeat 2 {\n  a[i + 4] = a\n}\n");
  EXPECT_EQ(without("times(hash)>=3", array + "hash a; hash a; hash a"),
            array + "hash a\nhash a\n");
  EXPECT_THROW(parse_ingredients("refs>=0"), InputError);
  EXPECT_THROW(parse_ingredients("times(nothing)>=2"), InputError);
}

TEST(Ingredients, each_case_lacks_one_need_of_a_known_bug_and_not_always_the_same) {
  const Exclusions exclusions{{}, {parse_ingredients("hash, lock")}};
  std::set<std::size_t> left;
  for (std::uint64_t turn = 0; turn < 16; ++turn) {
    Scenario scenario = parse_scenario({"", "a = new byte[0]; hash a; lock a; unlock a"});
    EXPECT_TRUE(exclusions.apply(scenario, turn));
    EXPECT_TRUE(exclusions.allow(scenario));
    left.insert(scenario.statements.size());
  }
  EXPECT_THAT(left, testing::ElementsAre(2, 3));
}

}  // namespace
}  // namespace tenure

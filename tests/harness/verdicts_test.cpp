// A check holds for as long as it can, says where it did not, and blames no correct collector.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "subjects.hpp"
#include "tenure/properties/subject/check_plan.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::Not;

struct Judgement {
  std::string rule;  // or "passes"
  std::vector<std::string> not_checked;
  Work work = 0;
};

Judgement judge(const SubjectSpec& subject, const std::string& text) {
  Worker worker(subject);
  const Profile profile = worker.probed_profile();
  const Verdict verdict = worker.check(parse_scenario({"s.gc", text}, {}), {});
  return {verdict.violation ? verdict.violation->signature() : "passes",
          not_checked(profile, worker.take_tally().omissions), verdict.work};
}

SubjectSpec counting(const std::string& quirk = "") { return test_subject("counting.so:" + quirk); }
SubjectSpec listed(const std::string& words) {
  return test_subject("adapters/liblisted.so:" + words);
}

TEST(Verdicts, the_policy_holds_until_a_statement_beyond_it_has_run) {
  const auto around = [](const std::string& before, const std::string& after) {
    return judge(find_subject("heap:hotspot-17"),
                 "policy textbook\nheap eden=16 survivor=32 old=10000\n" + before +
                     "\na = new byte[0]; b = new byte[0]; gc minor\n" + after);
  };
  for (const char* after : {"look on", "look off", "repeat 0 { pin a }", "weak w = a"})
    EXPECT_EQ(around("", after).rule, "dynamic-age") << after;
  for (const char* before : {"look on", "repeat 0 { look off }"})
    EXPECT_EQ(around(before, "").rule, "dynamic-age") << before;
  const Judgement blind = around("look off", "");
  EXPECT_EQ(blind.rule, "passes");
  EXPECT_THAT(blind.not_checked, Contains(HasSubstr("the policy in 4 steps")));
}

TEST(Verdicts, claims_hold_until_a_runtimes_own_call) {
  const std::string start = "policy textbook\na = new Object[1]; gc minor\n";
  EXPECT_THAT(judge(crooked("has-a-runtime"), start + "repeat 0 { gc step 1 }").not_checked,
              Not(Contains(HasSubstr("the policy"))));
  EXPECT_THAT(judge(crooked("has-a-runtime"), start + "gc step 1").not_checked,
              Contains(HasSubstr("the policy in 1 step ")));
  EXPECT_EQ(judge(listed("nursery+early"), "repeat 256 { new byte[16] }; look off").rule,
            "eden-first");
}

std::string beside_a_list(int cells, const std::string& before, const std::string& each_time) {
  return fmt::format(
      "list = null; repeat {0} {{ node = new Object[1]; node[0] = list; list = node }}\n"
      "node = null; {1}; repeat {0} {{ {2} }}; gc minor",
      cells, before, each_time);
}

TEST(Verdicts, what_was_held_all_along_is_live_in_any_graph) {
  const std::string ties = "x = new byte[1]; weak w = x; finalize x";
  const std::string in_a_field = ties + "; h = new Object[2]; h[0] = x; x = null";
  for (const std::string& text :
       {beside_a_list(25'000, ties, "c = weak w; c = null"),
        beside_a_list(25'000, in_a_field, "c = weak w; h[1] = c; c = null")}) {
    EXPECT_EQ(judge(counting("clears"), text).rule, "weak-kept") << text;
    EXPECT_EQ(judge(counting("finalizes"), text).rule, "finalized-when-dead") << text;
    const Judgement correct = judge(counting(), text);
    EXPECT_EQ(correct.rule, "passes") << text;
    EXPECT_THAT(correct.not_checked, Not(Contains(HasSubstr("lapsed")))) << text;
  }
}

// Nothing holds the cycle for a moment, so a collector may have condemned it.
TEST(Verdicts, what_a_weak_read_brought_back_has_lapsed_in_any_graph) {
  const std::string text = beside_a_list(
      5000, "h = new Object[1]; x = new Object[1]; x[0] = x; weak w = x; finalize x; h[0] = x",
      "x = null; h[0] = null; x = weak w; h[0] = x; x = null");
  EXPECT_EQ(judge(counting("finalizes"), text).rule, "passes");
}

TEST(Verdicts, many_deaths_by_counting_take_linear_work) {
  const auto popping = [](int cells) {
    return judge(counting(),
                 beside_a_list(cells, "c = null", "weak w = list; list = list[0]; c = weak w"));
  };
  const Judgement large = popping(16'000);
  EXPECT_EQ(large.rule, "passes");
  EXPECT_THAT(large.not_checked, Contains(HasSubstr("lapsed")));
  EXPECT_LT(large.work, 6 * popping(4000).work);
}

TEST(Verdicts, a_trigger_may_be_large_and_may_not_grow_for_ever) {
  EXPECT_EQ(judge(listed("patient+doubling"), "repeat 13000 { new byte[64K] }").rule,
            "bounded-heap");
  EXPECT_EQ(judge(listed("patient+hoarding"), "repeat 4000 { new byte[64K] }; gc full").rule,
            "passes");
}

TEST(Verdicts, a_footprint_that_never_moves_is_not_believed) {
  const std::string garbage = "repeat 2000 { new byte[100] }; gc full";
  EXPECT_THAT(judge(listed("patient+leaky+modest"), garbage).not_checked,
              Contains(HasSubstr("footprint_bytes")));
  EXPECT_THAT(judge(listed("patient"), garbage).not_checked,
              Not(Contains(HasSubstr("footprint_bytes"))));
}

TEST(Verdicts, only_a_runtimes_own_type_may_be_refused_with_no_collection) {
  const auto second = [](const std::string& quirks, const std::string& object) {
    return judge(test_subject("wayward.so:" + quirks),
                 "heap eden=8 survivor=8 old=1M\na = new Object[1]; b = new " + object);
  };
  const Judgement excused = second("stingy", "Object[1] as long_vector");
  EXPECT_EQ(excused.rule, "passes");
  EXPECT_THAT(excused.not_checked, Contains(HasSubstr("room for 1 object ")));
  EXPECT_EQ(second("stingy", "Object[1]").rule, "bounded-heap");
  EXPECT_EQ(second("stingy+after-collecting", "Object[1] as long_vector").rule, "bounded-heap");
}

TEST(Verdicts, a_pinned_payload_stays_also_where_references_do) {
  for (const char* rest : {"gc full", "look off; gc minor; unpin a"}) {
    const std::string text = std::string("a = new byte[8]; pin a; ") + rest;
    EXPECT_EQ(judge(test_subject("wayward.so:payload-moves"), text).rule, "pinned-stays") << rest;
    EXPECT_EQ(judge(test_subject("wayward.so"), text).rule, "passes") << rest;
  }
}

TEST(Verdicts, a_collector_that_counts_references_raises_no_alarm) {
  for (const char* variant : {"", "prompt"}) {
    EXPECT_EQ(judge(counting(variant),
                    "a = new Object[1]; b = new byte[0]; a[0] = b; finalize b; b = null\n"
                    "finalize a then a = it; gc full; a = null; gc full")
                  .rule,
              "passes");
    Search plan = seeded_search(counting(variant), 200);
    const SearchResult result = search(counting(variant), plan);
    EXPECT_FALSE(result.stop) << variant;
    EXPECT_GT(result.tally.runtime.finalized, 20U) << variant;
    EXPECT_GT(result.tally.runtime.cleared, 20U) << variant;
  }
}

TEST(Verdicts, a_slower_subject_gets_the_same_cases) {
  const auto searched = [](const std::string& bend) {
    Search plan = seeded_search(crooked(bend), 200);
    const SearchResult result = search(crooked(bend), plan);
    return std::tuple(result.tally.steps, result.cases.passed, result.cases.unfinished);
  };
  EXPECT_EQ(searched("aborts-late"), searched("aborts-late-and-slowly"));
}

TEST(Verdicts, a_case_that_burns_its_fuel_is_unfinished) {
  const Scenario scenario = parse_scenario({"s.gc", "repeat 70000 { new byte[0] }"}, {});
  Worker worker(crooked("aborts-late"));
  const Verdict cut = worker.check(scenario, {.fuel = 1000});
  EXPECT_TRUE(cut.unfinished && !cut.violation);
  EXPECT_EQ(worker.take_tally().unfinished, 1U);
  EXPECT_TRUE(worker.check(scenario, {}).violation);
}

}  // namespace
}  // namespace tenure

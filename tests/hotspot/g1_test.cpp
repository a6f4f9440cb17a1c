#include <fmt/format.h>

#include <cstdlib>
#include <set>

#include "shell.hpp"
#include "tenure/properties/checker/breach.hpp"
#include "tenure/properties/search/search.hpp"
#include "tenure/report/g1/foresight.hpp"
#include "tenure/report/log_file.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

SubjectSpec mock_g1(const std::string& quirk = "") {
  return find_subject(TEST_LIBRARIES "/libmock_g1.so:" + quirk);
}

// The cases that are aimed at G1's boundaries.
Scenario aimed_case(const Plan& plan, std::uint64_t index) {
  return generate_case(plan, 1, 2 * index).scenario;
}

TEST(G1Claims, a_correct_collector_passes_on_both_sides_of_each_boundary) {
  Worker worker(mock_g1());
  const Plan plan{worker.profile()};
  for (std::uint64_t index = 0; index < 60; ++index) {
    const Verdict verdict = worker.check(aimed_case(plan, index), {.lenient = true, .hasty = true});
    ASSERT_FALSE(verdict.violation) << verdict.violation->what;
  }
  // It never runs out of regions.
  EXPECT_THAT(missed(worker.take_tally(), plan.policies()), testing::ElementsAre("stranded"));
}

TEST(G1Claims, generated_cases_find_each_quirk) {
  for (const auto& [quirk, rule] : {
           std::pair{"region-rounds-down", Rule::sizing},
           {"humongous-at-half", Rule::humongous},
           {"humongous-off-bottom", Rule::humongous},
           {"humongous-shares", Rule::humongous},
           {"humongous-moves", Rule::humongous},
           {"threshold-at-target", Rule::dynamic_age},
           {"threshold-from-this-table", Rule::dynamic_age},
           {"ages-not-summed", Rule::dynamic_age},
           {"promotes-early", Rule::age_threshold},
           {"promotes-late", Rule::age_threshold},
           {"promotion-ages", Rule::age_threshold},
           {"overflows-early", Rule::age_threshold},
           {"no-eager-reclaim", Rule::eager_reclaim},
           {"full-leaves-young", Rule::old_after_full},
           {"full-keeps-age", Rule::old_after_full},
           {"full-resets-hashed", Rule::old_after_full},
       }) {
    Worker worker(mock_g1(quirk));
    const Plan plan{worker.profile()};
    std::optional<Violation> violation;
    for (std::uint64_t index = 0; index < 100 && !violation; ++index)
      violation = worker.check(aimed_case(plan, index), {.lenient = true, .hasty = true}).violation;
    EXPECT_EQ(violation ? name_of(violation->rule) : "none", name_of(rule)) << quirk;
  }
}

// Each collection and each place that a subject shows must be one that the forecast allows.
void expect_forecast_to_hold(Worker& worker, const Scenario& scenario) {
  SCOPED_TRACE(format_scenario(scenario));
  const report::LogFile file;
  const Verdict verdict = worker.check(scenario, {.lenient = true, .log_path = file.path()});
  ASSERT_FALSE(verdict.violation) << verdict.violation->what;
  LogReader log = file.read();
  bool has_collected = false;
  const auto compare = [&](const report::Foresight& sight) {
    using enum g1::Pause;
    const Observation seen = log.next().value_or(LogReader::Line{}).observation;
    const g1::Pause pause = sight.forecast.pause();
    const bool is_short = sight.forecast.collections().were_regions_short;
    has_collected |= seen.collected;
    SCOPED_TRACE(fmt::format("step {}", sight.step()));
    EXPECT_TRUE(!seen.collected || pause != none);
    EXPECT_TRUE(seen.collected || pause != marking_starts);
    EXPECT_TRUE(has_collected || sight.forecast.collections().young.least == 0);
    EXPECT_TRUE(is_short || seen.full_collections == sight.forecast.collections().full);
    EXPECT_TRUE(is_short || !seen.out_of_memory);
    if (seen.out_of_memory || pause == out_of_memory || testing::Test::HasFailure()) throw Breach{};
    if (!seen.collected) return;
    std::map<ObjectNumber, g1::Places> foreseen;
    for (const ObjectId id : sight.graph.list_reachable())
      foreseen[sight.graph[id].number] = sight.forecast.places_of(id);
    for (const Placement& object : seen.objects) {
      const auto places = foreseen.find(object.number);
      EXPECT_TRUE(places == foreseen.end() || places->second.allows(object.space, object.age))
          << "#" << raw(object.number) << " is in " << name_of(object.space) << " at age "
          << object.age << ", and not in " << to_string(places->second);
    }
  };
  try {
    report::Foresight(scenario, {}).run(compare);
  } catch (const StatementError& error) {
    // The generator expected memory to run out before it, and the subject skipped it too.
    EXPECT_FALSE(verdict.skipped.empty()) << error.what();
  }
}

class G1 : public Shell {
 protected:
  std::string story(const std::string& scenario, const std::string& options = "") {
    write("s.gc", scenario);
    const Ran ran = run("tenure run s.gc --policy g1-17 " + options);
    EXPECT_EQ(ran.status, 0) << ran.output;
    return ran.output;
  }
};

TEST_F(G1, regions_follow_the_heap_and_the_jdk) {
  EXPECT_THAT(story("flags -Xmx2G"), HasSubstr("2,048 regions of 1M"));
  EXPECT_THAT(story("flags -Xmx3G"), HasSubstr("1,536 regions of 2M"));
  expect_exit(0, "tenure run s.gc --policy g1-11", "3,072 regions of 1M");
  EXPECT_THAT(story("flags -Xmx64M -XX:G1HeapRegionSize=4M\na = new byte[2M - 16]\n"
                    "b = new byte[2M - 15]\nexpect a in eden\nexpect b in old"),
              AllOf(HasSubstr("humongous, in 1 region"), HasSubstr("1 to 9 regions"),
                    HasSubstr("After 2 steps")));
}

TEST_F(G1, a_forecast_tells_what_is_certain_from_what_is_not) {
  const std::string two = "flags -Xmx64M -Xmn10M\na = new byte[8]\nb = new byte[20M]\n";
  EXPECT_THAT(story(two), HasSubstr("After 2 steps: no collection"));
  const std::string marks = two + "b = null\nc = new byte[20M]\nexpect a age 1\n";
  EXPECT_THAT(story(marks), HasSubstr("a young collection comes first, to start a marking cycle"));
  EXPECT_THAT(story(marks, "--why b"), AllOf(HasSubstr("  freed\n"), HasSubstr("eager reclaim")));
  EXPECT_THAT(story("flags -XX:InitiatingHeapOccupancyPercent=100\n" + two + "c = new byte[20M]"),
              HasSubstr("no collection"));
  EXPECT_THAT(story(two + "t = new Object[1]\nt[0] = b\nt = null\nb = null\ngc minor", "--why b"),
              AllOf(HasSubstr("or else garbage"), Not(HasSubstr("eager reclaim"))));

  const std::string loop = two + "repeat 110 {\nnew byte[100K]\n}\n";
  EXPECT_THAT(story(loop), AllOf(HasSubstr("at least one young collection: how many depends on"),
                                 HasSubstr("in a survivor region at age 1 to 2\n")));
  EXPECT_THAT(story(loop + "gc full"), HasSubstr("on request, and at least one young collection"));
  write("s.gc", loop + "expect a age 1");
  expect_exit(1, "tenure run s.gc --policy g1-17", "it depends on timing");
  EXPECT_THAT(story(two + "repeat 2000 {\nnew byte[100K]\n}\nexpect a in old\nexpect a age 15"),
              HasSubstr("promotes it at the threshold of 15"));
  EXPECT_THAT(story(two + "c = new byte[44M]"), HasSubstr("out of memory, here or earlier"));
}

TEST_F(G1, what_needs_more_than_a_forecast_is_refused) {
  write("s.gc", "policy g1-17\na = new byte[8]\n");
  for (const char* command :
       {"run s.gc --log", "run s.gc --html s.html", "verify s.gc s.gc", "export s.gc --to java"})
    expect_exit(2, fmt::format("tenure {}", command), "under g1-17 that depends on timing");
  expect_exit(2, "tenure check s.gc", "cannot be held to policy g1-17");
  for (const auto& [scenario, words] : {
           std::pair{"heap eden=4K survivor=512 old=32K", "use -Xmx and -Xmn"},
           {"flags -XX:G1ReservePercent=30", "-XX:G1ReservePercent=10"},
           {"flags -XX:NewSize=4M", "use -Xmn"},
           {"a = new byte[8]\npin a", "no rule for this statement"},
       }) {
    write("s.gc", scenario);
    expect_exit(2, "tenure run s.gc --policy g1-17", words);
  }
}

TEST_F(G1, a_live_one_may_keep_a_dead_humongous_array_that_has_a_monitor) {
  if (jdk() < 17) GTEST_SKIP() << "needs JDK 17 or later, where a monitor is no root";
  expect_exit(0,
              "tenure check corpus/regressions/g1-monitor-stops-eager-reclaim.gc --subject "
              "hotspot-g1 --policy g1-17");
}

TEST_F(G1, a_live_one_keeps_to_the_claims_and_to_the_forecast) {
  if (jdk() < 11) GTEST_SKIP() << "needs JDK 11 or later";
  const char* cases = std::getenv("TENURE_FORECAST_CASES");
  Worker worker(find_subject("hotspot-g1"));
  const Plan plan{worker.profile()};
  for (std::uint64_t index = 0; index < std::stoul(cases != nullptr ? cases : "6"); ++index) {
    if (!HasFailure()) expect_forecast_to_hold(worker, generate_case(plan, 2, index).scenario);
  }
}

}  // namespace
}  // namespace tenure::test

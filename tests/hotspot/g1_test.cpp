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

// scripts/jdk-matrix asks for more cases.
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

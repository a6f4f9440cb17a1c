// The Parallel policies against logs of real JVMs. Each scenario in parallel/ has one for each JDK.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tenure/properties/checker/machine.hpp"
#include "tenure/properties/checker/verify.hpp"
#include "tenure/properties/search/files.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure {
namespace {

constexpr std::array parallel_jdks{8, 11, 17, 21, 25};

// The scenarios whose log from this JDK the policy does not explain.
std::vector<std::string> disagreements(const std::string& policy, const std::string& jdk,
                                       Tally& tally) {
  std::vector<std::string> names;
  for (std::filesystem::path path : scenario_files({"tests/model/parallel"})) {
    Source source = read_source(path);
    source.text = fmt::format("policy {}\n{}", policy, source.text);
    const std::string name = path.stem();
    LogReader log(path.replace_extension(jdk + ".jsonl"));
    if (verify(parse_scenario(source), log, tally)) names.push_back(name);
  }
  return names;
}

TEST(Parallel, real_jvms_agree_with_the_model_exactly) {
  Tally tally;
  for (const int jdk : parallel_jdks) {
    EXPECT_THAT(disagreements(fmt::format("parallel-{}", jdk), std::to_string(jdk), tally),
                testing::IsEmpty())
        << jdk;
  }
  EXPECT_EQ(tally.exactness.loose, 0U);
  for (const Outcome outcome :
       {Outcome::death_march, Outcome::space_closed, Outcome::held_by_old, Outcome::stranded,
        Outcome::dead_wood_left, Outcome::full_for_nearly_full_old, Outcome::out_of_memory}) {
    EXPECT_NE(tally.outcomes.at(static_cast<std::size_t>(outcome)), 0U) << name_of(outcome);
  }
}

// JDK 17 and 21 have the same rules.
TEST(Parallel, no_other_policy_explains_a_jdk) {
  Tally tally;
  for (const int jdk : parallel_jdks) {
    const std::string logs = std::to_string(jdk);
    EXPECT_EQ(disagreements("hotspot-" + logs, logs, tally).size(), 4U) << jdk;
    for (const int other : parallel_jdks) {
      const bool is_alike =
          other == jdk || (std::min(other, jdk) == 17 && std::max(other, jdk) == 21);
      EXPECT_EQ(disagreements(fmt::format("parallel-{}", other), logs, tally).empty(), is_alike)
          << "JDK " << jdk << " under parallel-" << other;
    }
  }
}

TEST(Parallel, an_early_update_follows_its_variant) {
  Tally tally;
  EXPECT_THAT(disagreements("parallel-17", "17.0.11", tally), testing::Contains("average"));
  EXPECT_THAT(disagreements("parallel-17 full-after-minor=by-average", "17.0.11", tally),
              testing::IsEmpty());
}

// As JDK 25.0.2 does.
TEST(Parallel, a_dead_object_one_word_before_the_end_of_the_prefix_widens_the_filler) {
  const Scenario scenario = parse_scenario({"", R"(
      policy parallel-25
      flags -Xms21M -Xmx21M -XX:NewRatio=3 -XX:SurvivorRatio=4
      resident 655360
      a = new byte[2359280]; b = new byte[7995376]; c = new byte[524260]; gc full
      d = new byte[5240872]; c = null; d = new byte[524296]; new byte[4718544]
      expect old 12058656)"});
  EXPECT_FALSE(Machine(scenario).run());
}

TEST(Parallel, adaptive_sizing_starts_at_the_fifth_minor_collection_that_was_not_asked_for) {
  for (const bool adaptive : {true, false}) {
    const Scenario scenario =
        parse_scenario({"", fmt::format("policy parallel-8\nflags -XX:{}UseAdaptiveSizePolicy\n"
                                        "gc full\nrepeat 7 {{\ngc minor\n}}\n",
                                        adaptive ? '+' : '-')});
    Machine machine(scenario);
    std::vector<std::uint64_t> steps;
    machine.on_step = [&](const Statement&, ObjectId) {
      if (machine.trace().has(Outcome::resizing_starts)) steps.push_back(machine.steps());
    };
    machine.run();
    EXPECT_EQ(steps, adaptive ? std::vector<std::uint64_t>{6} : std::vector<std::uint64_t>{});
    EXPECT_EQ(machine.heap().threshold, adaptive ? 7U : 15U);
  }
}

TEST(Parallel, a_survivor_space_is_an_eighth_of_young_unless_a_flag_says_otherwise) {
  const auto survivor = [](const std::string& flags) {
    const std::string text = "policy parallel-17\nflags -Xmx100M -Xmn40M " + flags;
    return capacities(parse_scenario({"", text}).settings).survivor;
  };
  EXPECT_EQ(survivor(""), 5 * mib);
  EXPECT_EQ(survivor("-XX:SurvivorRatio=8"), 4 * mib);
}

}  // namespace
}  // namespace tenure

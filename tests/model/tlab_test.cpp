// tlab/ has what live JVMs did with TLABs on, under each policy.
#include <gtest/gtest.h>

#include "tenure/properties/checker/machine.hpp"
#include "tenure/properties/checker/verify.hpp"
#include "tenure/properties/search/counterexample.hpp"
#include "tenure/properties/search/files.hpp"
#include "tenure/scenario/input_error.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure {
namespace {

// The rule that a recording breaks once its settings are changed so.
std::string broken_rule(std::filesystem::path path, void (*change)(Settings&), Tally& tally) {
  Scenario scenario = parse_scenario(read_source(path));
  change(scenario.settings);
  LogReader log(path.replace_extension(".jsonl"));
  const std::optional<Violation> violation = verify(scenario, log, tally);
  return violation ? violation->signature() : "none";
}

std::string broken_rule(const std::string& name, void (*change)(Settings&)) {
  Tally tally;
  return broken_rule("tests/model/tlab/" + name + ".gc", change, tally);
}

TEST(Tlabs, real_jvms_agree_on_both_sides_of_each_boundary) {
  Tally tally;
  for (const auto& path : scenario_files({"tests/model/tlab"})) {
    EXPECT_EQ(broken_rule(
                  path, [](Settings&) {}, tally),
              "none")
        << path;
  }
  EXPECT_EQ(tally.cases, 11U);
  for (const Question question :
       {Question::fits_tlab, Question::tlab_is_kept, Question::new_tlab_fits}) {
    for (const std::uint64_t times : tally.questions.at(static_cast<std::size_t>(question)))
      EXPECT_GT(times, 0U) << name_of(question);
  }
}

TEST(Tlabs, no_recording_passes_without_them) {
  Tally tally;
  for (const auto& path : scenario_files({"tests/model/tlab"})) {
    const auto turn_off = [](Settings& settings) { settings.tuning.use_tlab = false; };
    EXPECT_NE(broken_rule(path, turn_off, tally), "none") << path;
  }
}

TEST(Tlabs, those_of_another_jdk_are_told_apart) {
  const auto as_17 = [](Settings& settings) { settings.policy.jdk = 17; };
  for (const char* name : {"hotspot-8", "hotspot-11", "hotspot-25", "parallel-11"})
    EXPECT_EQ(broken_rule(name, as_17), "tlab") << name;
}

TEST(Tlabs, an_object_in_a_tlab_lies_below_an_earlier_one_outside) {
  const Scenario scenario = parse_scenario({"s.gc", R"(
      flags -XX:+UseTLAB
      a = new byte[0]; b = new byte[1M]; expect b in eden
      gc minor
      a = new byte[0]; b = new byte[1M]; expect b in eden; c = new byte[0]; expect c in eden)"});
  Machine model(scenario);
  EXPECT_FALSE(model.run());
  std::vector<std::uint64_t> numbers;
  for (const Placement& object : placements(model.graph(), model.heap())) {
    if (object.space == Space::eden) numbers.push_back(raw(object.number));
  }
  EXPECT_EQ(numbers, (std::vector<std::uint64_t>{3, 5, 4}));
}

TEST(Tlabs, startup_is_printed_as_it_is_read_and_needs_room_for_a_tlab) {
  const auto read = [](const std::string& text) { return parse_scenario({"s.gc", text}); };
  const Scenario scenario = read("flags -XX:+UseTLAB\nstartup 4M");
  EXPECT_EQ(scenario.settings.startup, 4 * mib);
  EXPECT_EQ(read(format_scenario(scenario)).settings, scenario.settings);
  for (const char* text : {"startup 16", "flags -XX:+UseTLAB\nstartup 4M + 8",
                           "flags -XX:+UseTLAB\nheap eden=4K survivor=512 old=32K\nstartup 16"})
    EXPECT_THROW(read(text), InputError) << text;
}

}  // namespace
}  // namespace tenure

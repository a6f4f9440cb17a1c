#include <gtest/gtest.h>

#include <set>

#include "subjects.hpp"
#include "tenure/fuzz/encoding.hpp"
#include "tenure/fuzz/mutator.hpp"
#include "tenure/fuzz/target.hpp"
#include "tenure/properties/checker/probe.hpp"
#include "tenure/scenario/edits.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure::fuzz {
namespace {

struct InProcess {
  explicit InProcess(const SubjectSpec& spec) : subject(*load_library(spec)) {}

  // Returns its features.
  std::vector<std::uint8_t> run(const std::string& text) {
    std::vector<std::uint8_t> features(feature_count);
    const std::string input = encode(parse_scenario({"input.gc", text}));
    EXPECT_FALSE(target.run(input, Features(features), tally));
    return features;
  }

  const tenure_subject& subject;
  Position position;
  Target target{subject, {probe(subject)}, position};
  Tally tally;
};

TEST(Fuzzer, a_subject_with_no_model_and_no_coverage_shows_which_objects_met) {
  InProcess fuzzer(test_subject("wayward.so"));
  const std::string start = "a = new Object[1]\nb = new Object[1]\nc = new Object[1]\n";
  // Each has the same statements, in another order or on other objects.
  const std::array endings{
      "b = new Object[1]\na[0] = b\nb = null\ngc full\ngc full\n",  // young into young
      "gc full\nb = new Object[1]\na[0] = b\nb = null\ngc full\n",  // young into old
      "gc full\nb = new Object[1]\nb[0] = a\nc = null\ngc full\n",  // old into young
      "gc full\nb = new Object[1]\na[0] = b\na = null\ngc full\n",  // and the holder dies
      "gc full\nb = new Object[1]\na[0] = b\nc = null\ngc full\n",  // a variable holds both
  };
  std::set<std::vector<std::uint8_t>> seen;
  for (const char* ending : endings) seen.insert(fuzzer.run(start + ending));
  EXPECT_EQ(seen.size(), endings.size());
  EXPECT_TRUE(seen.contains(fuzzer.run(start + endings.front())));
  EXPECT_NE(fuzzer.run("repeat 300 {\ngc full\n}\n"), fuzzer.run("repeat 1200 {\ngc full\n}\n"));
}

TEST(Fuzzer, an_input_that_burns_its_fuel_is_unfinished_whatever_ran_before) {
  InProcess fuzzer(find_subject("heap"));
  const std::string dear =
      "heap eden=1K survivor=1K old=16M\na = new byte[15000000]\nrepeat 9000 {\ngc minor\n}\n";
  fuzzer.run(dear);
  const std::uint64_t steps = fuzzer.tally.steps;
  EXPECT_LT(steps, 9000);
  fuzzer.run(dear);
  EXPECT_EQ(fuzzer.tally.steps, 2 * steps);
  EXPECT_EQ(fuzzer.tally.unfinished, 2);
}

TEST(Fuzzer, changes_to_dear_inputs_get_their_share_and_no_more) {
  Pace pace;
  pace.book("dear", 1'000'000);
  Work dear = 0;
  Work cheap = 0;
  for (int round = 0; round < 200'000; ++round) {
    const bool granted = pace.grant(pace.account_of("dear"));
    pace.book(std::to_string(round), granted ? 1'000'000 : 500);
    (granted ? dear : cheap) += granted ? 1'000'000 : 500;
  }
  EXPECT_GT(dear, cheap / 16);
  EXPECT_LT(dear, cheap / 8);
}

TEST(Fuzzer, the_mutator_makes_long_cases_and_they_survive_encoding) {
  for (const SubjectSpec& subject : {find_subject("heap"), test_subject("wayward.so")}) {
    const Plan plan{Worker(subject).probed_profile()};
    Dice dice(1);
    Pace pace;
    for (int round = 0; round < 1000; ++round) pace.book("", 1'000'000);
    constexpr int cases = 100;
    int whole = 0;
    std::uint64_t most_steps = 0;
    for (int round = 0; round < cases; ++round) {
      Scenario made = mutate("", "", plan, dice, pace);
      tidy(made);
      const Scenario read = decode(encode(made));
      whole += read.statements == made.statements && read.settings.heap == made.settings.heap;
      most_steps = std::max(most_steps, count_steps(read.statements));
    }
    EXPECT_GT(most_steps, 65'536) << subject.name;
    // The rest have more steps or a larger heap than an input may.
    EXPECT_GE(whole, cases * 9 / 10) << subject.name;
  }
}

TEST(Fuzzer, on_its_own_it_gets_the_same_measures_and_offers_each_trial_first) {
  const Plan plan{Worker(test_subject("opaque.so")).probed_profile()};
  const RunTrial small_heap = [](const Scenario& trial, Work) {
    TrialResult result;
    result.tally.refusals = count_steps(trial.statements) > 5000 ? 1 : 0;
    return result;
  };
  Plan own = plan;
  Measuring measuring;
  std::optional<Scenario> offered;
  const RunTrial run = [&](const Scenario& trial, Work fuel) {
    EXPECT_TRUE(offered == trial);
    return small_heap(trial, fuel);
  };
  while ((offered = measuring.next_trial(own, run))) {
  }
  EXPECT_NE(own.measures.room, 0);
  EXPECT_EQ(own.measures.room, measure(small_heap, plan).measures.room);
}

}  // namespace
}  // namespace tenure::fuzz

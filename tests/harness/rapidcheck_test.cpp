// Properties of one's own, on the tutorial's collector without its write barrier.
#include "tenure/properties/rapidcheck.hpp"

#include <gmock/gmock.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include "subjects.hpp"
#include "tenure/properties/checker/probe.hpp"
#include "tenure/properties/search/pipeline.hpp"
#include "tenure/properties/shrinker/order.hpp"
#include "tenure/properties/shrinker/shrinker.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure {
namespace {

// What RapidCheck prints as the counterexample.
template <class Property>
std::vector<std::string> falsify(std::uint64_t seed, const Property& property) {
  rc::detail::TestListenerAdapter silent;
  const rc::detail::TestResult result =
      rc::detail::checkProperty(rc::detail::toProperty(property), {}, {.seed = seed}, silent, {});
  std::vector<std::string> values;
  for (const auto& [type, text] : result.get<rc::detail::FailureResult>().counterExample)
    values.push_back(text);
  return values;
}

std::string statements_of(const std::string& text) { return text.substr(text.rfind("\n\n")); }

TEST(RapidCheck, ends_where_the_command_does) {
  Worker worker(test_subject("unbarriered.so"));
  const tenure_subject& subject = *load_library(worker.spec());
  const Plan plan{probe(subject)};
  std::optional<Finding> first;
  const std::string text =
      falsify(1, [&] {
        const Scenario scenario = *scenarios(plan);
        const auto violation = check(subject, plan.profile, scenario, {.lenient = true}).violation;
        if (violation && !first) first = Finding{scenario, *violation};
        RC_ASSERT(!violation);
      }).at(0);
  const Finding by_command = investigate(worker, first.value(), {false});
  EXPECT_EQ(count_statements(by_command.scenario), 3U);
  EXPECT_EQ(statements_of(text), statements_of(format_scenario(by_command.scenario)));
  EXPECT_TRUE(check(subject, plan.profile, parse_scenario({"", text})).violation) << text;
}

TEST(RapidCheck, shrinks_beside_other_values_and_for_a_property_that_runs_nothing) {
  const std::vector<std::string> values = falsify(1, [] {
    const int before = *rc::gen::resize(100, rc::gen::inRange(0, 1000));
    const Scenario scenario = *scenarios({});
    const int after = *rc::gen::resize(100, rc::gen::inRange(0, 1000));
    RC_ASSERT(before < 10 || after < 20 ||
              std::ranges::count(scenario.statements, Op::gc_full, &Statement::op) == 0);
  });
  EXPECT_THAT(values, testing::ElementsAre("10", "\ngc full\n", "20"));
}

TEST(RapidCheck, does_not_settle_for_a_heap_that_the_subject_refuses) {
  static const tenure_subject& willing = *load_library(test_subject("unbarriered.so"));
  tenure_subject subject = willing;
  subject.open = [](const tenure_config* config) {
    return config->eden_bytes < 64 ? nullptr : willing.open(config);
  };
  const Plan plan{probe(subject)};
  const std::string text =
      falsify(2, [&] {
        const Scenario scenario = *scenarios(plan);
        RC_ASSERT(!check(subject, plan.profile, scenario, {.lenient = true}).violation);
      }).at(0);
  EXPECT_TRUE(check(subject, plan.profile, parse_scenario({"", text})).violation) << text;
  EXPECT_LE(count_statements(parse_scenario({"", text})), 6U) << text;
}

}  // namespace
}  // namespace tenure

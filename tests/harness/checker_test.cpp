#include <gmock/gmock.h>

#include "subjects.hpp"
#include "tenure/properties/checker/probe.hpp"
#include "tenure/properties/checker/reuse.hpp"
#include "tenure/properties/search/counterexample.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure {
namespace {

Tally passes(const SubjectSpec& subject, Search plan) {
  const SearchResult result = search(subject, plan);
  if (result.stop) {
    ADD_FAILURE() << describe(result.stop->violation,
                              plan.source.make(result.stop->index).scenario);
  }
  return result.tally;
}

TEST(Checker, a_default_run_reaches_each_side_of_each_boundary) {
  const SubjectSpec heap = find_subject("heap");
  Search plan = seeded_search(heap, 0);
  plan.cases = default_cases(plan.source.plan);
  plan.jobs = 2;
  EXPECT_THAT(missed(passes(heap, plan), plan.source.plan.policies()), testing::IsEmpty());
  EXPECT_THAT(missed({}, plan.source.plan.policies()), testing::Contains("out of memory"));
}

TEST(Checker, jobs_do_not_change_the_result) {
  for (const SubjectSpec& subject : {find_subject("heap"), crooked("wraps-age")}) {
    Search plan = seeded_search(subject, 1500);
    const SearchResult alone = search(subject, plan);
    plan.jobs = 3;
    const SearchResult together = search(subject, plan);
    EXPECT_EQ(alone.stop.has_value(), together.stop.has_value());
    EXPECT_EQ(alone.tally.cases, together.tally.cases);
    EXPECT_EQ(alone.tally.steps, together.tally.steps);
    EXPECT_EQ(alone.tally.questions, together.tally.questions);
  }
}

TEST(Checker, passes_another_visiting_order) {
  const SubjectSpec subject = crooked("reversed");
  const Tally tally = passes(subject, seeded_search(subject, 3000));
  EXPECT_GT(tally.outcomes[static_cast<std::size_t>(Outcome::order_matters)], 1000U);
}

TEST(Checker, passes_a_subject_that_hides_its_order) {
  const SubjectSpec subject = crooked("silent");
  const Exactness exactness = passes(subject, seeded_search(subject, 1500)).exactness;
  EXPECT_GT(exactness.hidden, 1000U);
  EXPECT_LT(exactness.loose * 10, exactness.hidden);
}

TEST(Checker, passes_an_opaque_subject_that_never_moves_objects) {
  const SubjectSpec subject = test_subject("opaque.so");
  EXPECT_GT(passes(subject, seeded_search(subject, 500)).steps, 10'000U);
}

TEST(Checker, forces_reuse_to_expose_a_lost_object_that_looks_intact) {
  Scenario scenario{.variables = {"a"}};
  scenario.statements = {{.target = Variable{0}, .shape = {.bytes = 8}}, {.op = Op::gc_full}};
  const auto check_on = [&](const char* subject) {
    Worker worker(test_subject(subject));
    return check_with_reuse(scenario, worker.profile(),
                            [&](const Scenario& each) { return worker.check(each, {}); });
  };
  EXPECT_FALSE(check_on("opaque.so").violation);
  EXPECT_EQ(scenario.statements.size(), 2U);
  EXPECT_EQ(check_on("opaque.so:drops-a-root").violation.value_or(Violation{}).signature(),
            "payload-intact");
  EXPECT_EQ(format_statement(scenario, scenario.statements.back()), "new byte[8]");
}

TEST(Checker, a_search_that_puts_off_a_large_payload_still_sees_one_flipped_byte) {
  const tenure_subject& subject = *load_library(crooked("flips-a-far-byte"));
  const Profile profile = probe(subject);
  for (const std::string fate : {"", "a = null", "a = new byte[8]", "a = new byte[8M]", "a = t[0]",
                                 "t[0] = a\na = null\nt[0] = null", "rewrite a"}) {
    const Scenario scenario = parse_scenario(
        {"flip.gc", "a = new byte[100K]\nt = new Object[1]\ngc minor\n" + fate + "\ngc full"});
    const auto seen = [&](const CheckOptions& options) {
      return check(subject, profile, scenario, options).violation.value_or(Violation{});
    };
    const Violation late = seen({.hasty = true});
    EXPECT_EQ(late.signature(), "payload-intact") << fate;
    EXPECT_GT(late.step, 3U) << fate;
    EXPECT_EQ(seen({}).step, 3U) << fate;
  }
}

struct Bend {
  const char* name;
  Rule rule;
  std::uint32_t claims = 0;  // that catch it without the model
};
void PrintTo(const Bend& bend, std::ostream* out) { *out << bend.name; }

class Crooked : public testing::TestWithParam<Bend> {};

// Which rule the first few failing cases break. A bend can break others too.
std::set<Rule> rules_broken(const char* bend, std::optional<std::uint32_t> claims) {
  const tenure_subject& subject = *load_library(crooked(bend));
  const Plan plan{probe(subject), std::nullopt, HeapSizes::tiny};
  std::set<Rule> rules;
  for (std::uint64_t index = 0, failures = 0; index < 5000 && failures < 10; ++index) {
    const Scenario scenario = generate_case(plan, 1, index).scenario;
    if (const auto violation =
            check(subject, plan.profile, scenario, {.lenient = true, .claims = claims}).violation) {
      rules.insert(violation->rule);
      ++failures;
    }
  }
  return rules;
}

TEST_P(Crooked, is_caught_with_the_model_and_without) {
  EXPECT_THAT(rules_broken(GetParam().name, std::nullopt), testing::Contains(GetParam().rule));
  EXPECT_THAT(rules_broken(GetParam().name, GetParam().claims), testing::Contains(GetParam().rule));
}

INSTANTIATE_TEST_SUITE_P(
    Checker, Crooked,
    testing::Values(Bend{"collects-early", Rule::eden_first, TENURE_EDEN_FIRST},
                    Bend{"pretenures-late", Rule::pretenure, TENURE_PRETENURE},
                    Bend{"ages-twice", Rule::age_threshold, TENURE_AGE_THRESHOLD},
                    Bend{"misses-target", Rule::dynamic_age, TENURE_DYNAMIC_AGE},
                    Bend{"always-risks", Rule::promotion_guarantee, TENURE_PROMOTION_GUARANTEE},
                    Bend{"loses-object", Rule::no_live_object_lost},
                    Bend{"wraps-age", Rule::age_fits_4_bits, TENURE_AGE_THRESHOLD},
                    Bend{"overflows-age", Rule::age_fits_4_bits},
                    Bend{"overlaps", Rule::no_overlap}, Bend{"changes-hash", Rule::hash_stable},
                    Bend{"drops-lock", Rule::lock_held},
                    Bend{"smudges-payload", Rule::payload_intact},
                    Bend{"miscounts", Rule::used_bytes},
                    Bend{"leaves-eden", Rule::young_empty_after_minor},
                    Bend{"keeps-garbage", Rule::no_garbage_after_full},
                    Bend{"gives-up", Rule::out_of_memory, TENURE_SLIDING_OLD},
                    Bend{"forgets-cards", Rule::remembered_set}));

}  // namespace
}  // namespace tenure

// Steps, ways, roots, knobs, weak references, finalizers, pins and refusals, from text to verdict.
#include <gmock/gmock.h>

#include <set>

#include "subjects.hpp"
#include "tenure/properties/checker/machine.hpp"
#include "tenure/properties/search/counterexample.hpp"
#include "tenure/properties/search/exercise.hpp"
#include "tenure/properties/search/pipeline.hpp"
#include "tenure/scenario/binary/scenario_code.hpp"
#include "tenure/scenario/edits.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure {
namespace {

using testing::HasSubstr;

SubjectSpec wayward(const std::string& quirks = "") { return test_subject("wayward.so:" + quirks); }

Scenario scenario_of(const std::string& text) { return parse_scenario({"s.gc", text}, {}); }

// The rule that it breaks, or the error that it is.
std::string outcome_of(const SubjectSpec& subject, const std::string& text) {
  try {
    const Verdict verdict = Worker(subject).check(scenario_of(text), {});
    return verdict.violation ? verdict.violation->signature() : "passes";
  } catch (const InputError& error) {
    return error.what();
  }
}

Tally without_alarm(const SubjectSpec& subject, std::uint64_t cases) {
  Search plan = seeded_search(subject, cases);
  const SearchResult result = search(subject, plan);
  if (result.stop) {
    ADD_FAILURE() << describe(result.stop->violation,
                              plan.source.make(result.stop->index).scenario);
  }
  return result.tally;
}

TEST(Runtime, a_collector_that_takes_every_liberty_raises_no_alarm) {
  for (const char* variant : {"", "ordered", "tokens", "finishes-a-cycle", "slow",
                              "uncounted+every-other+twice", "uncounted+conservative+once"}) {
    const Tally::Runtime runtime = without_alarm(wayward(variant), 60).runtime;
    EXPECT_GT(runtime.cleared, 20U) << variant;
    EXPECT_GT(runtime.finalized, 20U) << variant;
    EXPECT_GT(runtime.refused_steps, 5U) << variant;
  }
}

TEST(Runtime, a_subject_with_claims_is_held_to_them_only_where_they_apply) {
  const Tally tally = without_alarm(crooked("has-a-runtime"), 600);
  EXPECT_GT(tally.runtime.calls_done[static_cast<std::size_t>(Op::store)], 1000U);
  EXPECT_GT(tally.outcomes[static_cast<std::size_t>(Outcome::placed_in_eden)], 1000U);
}

TEST(Runtime, a_search_finds_each_quirk_under_its_rule) {
  for (const auto& [quirk, rule] : std::initializer_list<std::pair<const char*, Rule>>{
           {"clears-live", Rule::weak_kept},
           {"long-is-short", Rule::weak_kept},
           {"short-is-long", Rule::weak_cleared},
           {"finalizes-live", Rule::finalized_when_dead},
           {"finalizes-twice", Rule::finalized_when_dead},
           {"skips-second", Rule::finalizer_runs},
           {"pin-moves", Rule::pinned_stays},
           {"rehash-reverses", Rule::no_live_object_lost},
           {"overgrows", Rule::no_live_object_lost},
           {"late", Rule::keeps_pace},
           {"uncounted+once+skips-second", Rule::finalizer_runs},
           {"uncounted+once+short-is-long", Rule::weak_cleared},
           {"grows-dirty", Rule::new_object_zeroed},
           {"removes-every-registration", Rule::no_live_object_lost}}) {
    Search plan = seeded_search(wayward(), 1500);
    const SearchResult result = search(wayward(quirk), plan);
    EXPECT_EQ(result.stop ? name_of(result.stop->violation.rule) : "nothing", name_of(rule))
        << quirk;
  }
  // These can show under several.
  for (const char* quirk : {"one-pass", "values-are-strong", "uncounted+twice+hoards"}) {
    Search plan = seeded_search(wayward(), 1500);
    EXPECT_TRUE(search(wayward(quirk), plan).stop) << quirk;
  }
}

TEST(Runtime, what_only_the_verifier_sees_is_found_and_shrunk_to_its_needs) {
  for (const auto& [quirk, needs, most_statements] :
       std::initializer_list<std::tuple<std::string, const char*, std::size_t>>{
           {"untidy", "tidy", 1},
           {"unsynchronized", "helper", 2},
           {"unready", "gc-after", 2},
           {"not-reentrant", "finalize", 4}}) {
    Search plan = seeded_search(wayward(), 1500);
    const SearchResult result = search(wayward(quirk), plan);
    ASSERT_TRUE(result.stop) << quirk;
    Worker worker(wayward(quirk));
    const Counterexample found = investigate(
        worker, {plan.source.make(result.stop->index).scenario, result.stop->violation}, {});
    EXPECT_EQ(found.violation.signature(), "heap-verifies: " + quirk);
    EXPECT_LE(count_statements(found.scenario), most_statements) << format_scenario(found.scenario);
    EXPECT_THAT(to_string(found.needs.value_or(Ingredients{})), HasSubstr(needs));
  }
}

TEST(Runtime, a_subject_is_held_to_the_clearing_that_it_promises) {
  const std::string one = "a = new byte[1]; weak w = a; a = null; gc full";
  EXPECT_EQ(outcome_of(wayward("uncounted+conservative"), one), "passes");
  EXPECT_EQ(outcome_of(wayward("uncounted+hoards+twice"), one), "passes");
  EXPECT_EQ(outcome_of(wayward("uncounted+hoards+twice"), one + "; gc full"), "weak-cleared");
  const std::string many = "repeat 3 { a = new byte[1]; finalize a }; a = null; gc full";
  EXPECT_EQ(outcome_of(wayward("uncounted+conservative+once"), many), "passes");
  EXPECT_EQ(outcome_of(wayward("uncounted+conservative+hoards+once"), many), "finalizer-runs");
  // One stale root may hold them all.
  const std::string list =
      "a = null; repeat 5 { b = new Object[1]; finalize b; b[0] = a; a = b }; a = null; b = null; "
      "gc full";
  EXPECT_EQ(outcome_of(wayward("uncounted+conservative+once"), list), "passes");
}

TEST(Runtime, a_step_is_checked_on_another_thread_too) {
  const std::string text =
      "on helper; a = new Object[2]; a[0] = a; finalize a then b = it; a = null; gc full\n"
      "do rehash on b; on main; gc minor";
  EXPECT_EQ(outcome_of(wayward("threaded"), text), "passes");
  EXPECT_EQ(outcome_of(wayward("threaded+rehash-reverses"), text), "no-live-object-lost");
}

TEST(Runtime, a_late_collection_needs_only_the_pace) {
  const std::string garbage = "repeat 4 { a = new byte[1] }; gc full; repeat 12 { new byte[1] }";
  EXPECT_EQ(outcome_of(wayward(), garbage), "passes");
  EXPECT_EQ(outcome_of(wayward("late"), garbage), "keeps-pace");
  Worker worker(wayward("late"));
  Scenario scenario = scenario_of(garbage);
  const Ingredients needs =
      needs_of(worker, {scenario, worker.check(scenario, {}).violation.value_or(Violation{})});
  EXPECT_EQ(to_string(needs), "pace");
  Exclusions{.known = {needs}}.apply(scenario, 0);
  EXPECT_EQ(outcome_of(wayward("late"), format_scenario(scenario)), "passes");
}

TEST(Runtime, pressing_stops_once_the_subject_has_collected) {
  const auto collections_in = [](const std::string& text) {
    Worker worker(wayward("late"));
    EXPECT_FALSE(worker.check(scenario_of(text), {}).violation);
    return worker.take_tally().unasked_collections;
  };
  EXPECT_EQ(collections_in("press byte[8] up to 5"), 0U);
  EXPECT_EQ(collections_in("press byte[8] up to 100000"), 1U);
}

TEST(Runtime, a_search_says_if_no_step_stopped_in_a_phase) {
  const auto shortfalls_of = [](const SubjectSpec& subject) {
    std::string all;
    for (const Shortfall& each :
         hardly_exercised(without_alarm(subject, 20), {}, Worker(subject).profile()))
      all += each.what;
    return all;
  };
  EXPECT_THAT(shortfalls_of(wayward("never-pauses")), HasSubstr("the phase marking"));
  EXPECT_THAT(shortfalls_of(wayward()), testing::Not(HasSubstr("phase")));
}

TEST(Runtime, a_steady_loop_must_stop_growing_also_with_finalizers) {
  const std::string loop =
      "heap eden=4K survivor=1K old=32K\n"
      "repeat 200 { a = new byte[1]; finalize a; a = null; gc full }";
  EXPECT_EQ(outcome_of(wayward("keeps-records"), loop), "bounded-heap");
  EXPECT_EQ(outcome_of(wayward("keeps-records+ordered"), loop), "passes");
}

TEST(Runtime, a_failed_call_changes_nothing_and_an_unpinned_object_goes) {
  const std::string refused = "a = new Object[1]; refuse 9 after 0; a[0] = a via insert";
  EXPECT_EQ(outcome_of(wayward(), refused), "passes");
  EXPECT_EQ(outcome_of(wayward("failure-has-effect"), refused), "no-live-object-lost");
  const std::string unpinned = "a = new byte[1]; pin a; unpin a; a = null; gc full";
  EXPECT_EQ(outcome_of(wayward(), unpinned), "passes");
  EXPECT_EQ(outcome_of(wayward("stays-pinned"), unpinned), "no-garbage-after-full");
}

TEST(Runtime, what_a_subject_cannot_do_is_an_error_even_after_a_choice_of_the_collectors) {
  const std::string start =
      "a = new Object[2]; b = new byte[1]; weak w = b; b = null; gc full; b = weak w\n";
  EXPECT_EQ(outcome_of(wayward(), start + "c = b[0]"), "passes");
  EXPECT_THAT(outcome_of(wayward(), start + "a[0] = a via shove"),
              HasSubstr("no way to store named shove: it has insert, push, adopt"));
  EXPECT_THAT(outcome_of(wayward(), start + "set eagerness 101"), HasSubstr("takes 1 to 100"));
  EXPECT_THAT(outcome_of(wayward(), start + "set mood 8"), HasSubstr("takes calm or 7"));
  EXPECT_THAT(outcome_of(wayward(), start + "finalize a then set mood 8"), HasSubstr("calm or 7"));
  EXPECT_THAT(outcome_of(wayward(), start + "do sweep"), HasSubstr("it has tidy, rehash"));
  EXPECT_THAT(outcome_of(wayward(), start + "do rehash"), HasSubstr("takes an object for rehash"));
  EXPECT_THAT(outcome_of(wayward(), start + "do tidy on a"), HasSubstr("takes no object for tidy"));
  EXPECT_THAT(outcome_of(wayward(), "a = new byte[1]; do rehash on a"),
              HasSubstr("such an object"));
  EXPECT_THAT(outcome_of(wayward(), start + "on moon"), HasSubstr("it has main, helper"));
  EXPECT_THAT(outcome_of(wayward("idle-helper"), "on helper; gc full"),
              HasSubstr("contract: run_on()"));
  EXPECT_THAT(outcome_of(wayward(), start + "new Object[2] as cell"),
              HasSubstr("cannot make Object[2] as cell"));
  EXPECT_EQ(outcome_of(wayward("picky"), "a = new Object[1]; weak w = a; weak w = null"), "passes");
  EXPECT_THAT(outcome_of(wayward("picky"), start), HasSubstr("cannot refer to such an object"));
  EXPECT_THAT(outcome_of(find_subject("heap"), start + "pin b"), HasSubstr("cannot pin"));
  EXPECT_THAT(
      outcome_of(wayward(), "a = new byte[1]; b = a via scoped; c = a via scoped; b = null"),
      HasSubstr("assign c first"));
  EXPECT_THAT(outcome_of(wayward(), "a = new byte[1]; b = a via set; c = a via set"),
              HasSubstr("only once"));
  EXPECT_THAT(outcome_of(wayward(), "t = new Object[0] weak(keys=1); weak t[0] = t"),
              HasSubstr("needs a key"));
}

TEST(Runtime, every_statement_is_generated_and_survives_text_and_binary) {
  const Plan plan = seeded_search(wayward("slow"), 0).source.plan;
  std::set<Op> seen{Op::hash, Op::lock, Op::unlock, Op::pace_off};
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    Dice dice(seed);
    Scenario scenario = generate_short_case(plan, dice).scenario;
    for (const Statement& each : scenario.statements) seen.insert(each.op);
    scenario.statements.resize(std::min<std::size_t>(scenario.statements.size(), 100));
    scenario = decode(encode(scenario));
    Scenario read = scenario_of(format_scenario(scenario));
    tidy(read);
    ASSERT_EQ(format_scenario(read), format_scenario(scenario));
    ASSERT_TRUE(read.statements == scenario.statements) << format_scenario(scenario);
    ASSERT_TRUE(decode(encode(scenario)).statements == scenario.statements);
  }
  for (const Form& form : forms)
    EXPECT_EQ(seen.contains(form.op), !is_expectation(form.op)) << form.spelling;
}

TEST(Runtime, the_new_keywords_are_still_variables) {
  const std::string text =
      "weak = new Object[1]\nkey = weak\nkey = weak[0]\nset = key\nvia = set\nweak[0] = via\n"
      "pin = weak\npin[0] = pin\nas = new byte[1]\nlook = as\nit = look\nfinalize = it\n"
      "do = it\non = do\npress = on\npace = press\n";
  const Scenario scenario = scenario_of(text);
  EXPECT_THAT(format_scenario(scenario), testing::EndsWith(text));
  EXPECT_TRUE(std::ranges::none_of(scenario.statements, is_beyond_policy));
}

TEST(Runtime, a_minor_collection_clears_no_weak_root_that_old_holds) {
  const Scenario scenario = scenario_of(
      "policy textbook\na = new Object[1]; gc full; b = new byte[8]; c = new byte[8]; a[0] = b\n"
      "weak old = a; weak held = b; weak young = c; a = null; b = null; c = null\ngc minor\ngc "
      "full");
  Machine machine(scenario);
  std::vector<std::string> cleared;
  machine.on_step = [&](const Statement& statement, ObjectId /*fresh*/) {
    for (const Notice& notice : machine.graph().ties().notices) {
      cleared.push_back(format_statement(scenario, statement) + ' ' +
                        scenario.variables[Variable{notice.index}]);
    }
  };
  machine.run();
  EXPECT_THAT(cleared, testing::ElementsAre("gc minor young", "gc full old", "gc full held"));
  EXPECT_FALSE(Worker(find_subject("heap")).check(scenario, {}).violation);
  const auto early = Worker(crooked("clears-unreachable")).check(scenario, {}).violation;
  EXPECT_EQ(early.value_or(Violation{}).signature(), "weak-kept");
}

}  // namespace
}  // namespace tenure

// tenure-properties SUBJECT [--known DIR] [GoogleTest's options]: a RapidCheck property for each
// rule that applies to the subject. Each policy and invariant is checked with the model switched
// off, so that a mistake which the model shares still shows. The subject runs in a worker, so a
// crash is contained.
#include <fmt/format.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <algorithm>

#include "excluding.hpp"
#include "tenure/properties/checker/last_check.hpp"
#include "tenure/properties/search/check_run.hpp"
#include "tenure/properties/search/counterexample.hpp"
#include "tenure/properties/search/files.hpp"
#include "tenure/properties/worker/worker.hpp"

namespace tenure {
namespace {

struct Property {
  const char* suite;
  const char* name;
  std::vector<Rule> rules;  // none stands for all
  Check check = Check::safety;
  std::uint32_t claims = 0;  // that it needs of the subject, and holds it to

  [[nodiscard]] bool applies_to(const Profile& profile) const {
    Omissions unused{};
    return CheckPlan(profile, {}, unused).has(check) && (profile.claims & claims) == claims;
  }
};

std::vector<Property> all_properties() {
  using enum Rule;
  constexpr const char* policies = "Policies";
  constexpr const char* invariants = "Invariants";
  // clang-format off
  return {
      {"Model", "heap_agrees_with_the_model", {}, Check::policy, TENURE_WHOLE_POLICY},
      {policies, "objects_go_to_eden_first", {eden_first}, Check::policy, TENURE_EDEN_FIRST},
      {policies, "only_large_objects_are_pretenured", {pretenure}, Check::policy, TENURE_PRETENURE},
      {policies, "survivors_age_until_the_threshold", {age_threshold}, Check::policy, TENURE_AGE_THRESHOLD},
      {policies, "threshold_follows_survivor_ages", {dynamic_age}, Check::policy, TENURE_DYNAMIC_AGE},
      {policies, "minor_runs_only_under_guarantee", {promotion_guarantee}, Check::policy, TENURE_PROMOTION_GUARANTEE},
      {policies, "full_collection_keeps_order", {full_collection}, Check::policy, TENURE_SLIDING_OLD},
      {invariants, "collector_does_not_crash_or_hang", {crash, hang, memory_blow_up, contract, pause}},
      {invariants, "no_live_object_is_lost", {no_live_object_lost, survivors}},
      {invariants, "payloads_start_zeroed_and_stay_intact", {new_object_zeroed, payload_intact}},
      {invariants, "nothing_dangles_or_overlaps", {no_dangling_reference, no_overlap}},
      {invariants, "hashes_survive_moves", {hash_stable}, Check::hashes},
      {invariants, "locks_survive_moves", {lock_held}, Check::locks},
      {invariants, "age_never_exceeds_15", {age_fits_4_bits}, Check::extents},
      {invariants, "minor_empties_eden_and_to_space", {young_empty_after_minor}, Check::policy},
      {invariants, "used_bytes_are_those_of_the_objects", {used_bytes}, Check::extents},
      {invariants, "full_collection_leaves_no_garbage", {no_garbage_after_full}, Check::precision},
      {invariants, "memory_runs_out_only_when_full", {out_of_memory}, Check::policy, TENURE_SLIDING_OLD},
      {invariants, "old_to_young_references_are_remembered", {remembered_set}, Check::remembered_set},
      {invariants, "bounded_live_set_needs_bounded_memory", {bounded_heap}, Check::steady_memory},
      {invariants, "weak_references_are_cleared_only_when_dead", {weak_kept, weak_cleared}, Check::weak_references},
      {invariants, "finalizers_run_once_and_only_when_dead", {finalized_when_dead, finalizer_runs}, Check::finalizers},
      {invariants, "pinned_objects_do_not_move", {pinned_stays}, Check::pins},
      {invariants, "runtime_verifies_its_heap", {heap_verifies}, Check::verifier},
      {invariants, "collections_keep_pace", {keeps_pace}, Check::pacing},
  };
  // clang-format on
}

// RapidCheck prints the share of each mix of these when the property has passed.
void classify(const Tally& tally) {
  RC_TAG(tally.steps < 32    ? "under 32 steps"
         : tally.steps < 256 ? "under 256 steps"
                             : "256 steps or more");
  RC_CLASSIFY(tally.minor_collections + tally.asked_minors != 0, "minor collection");
  RC_CLASSIFY(tally.full_collections + tally.asked_fulls != 0, "full collection");
  RC_CLASSIFY(tally.refusals != 0, "out of memory");
}

// What `tenure check --known` leaves out, from such a run with no cases.
Exclusions needs_of_known_bugs(const SubjectSpec& subject, const std::string& folder) {
  struct : CheckListener {
    void note(const std::string& remark) override { fmt::print(stderr, "{}\n", remark); }
    void began_search(const CheckResults&) override {}
    void checked(const Tally&) override {}
    void file_failed(const std::string&, const FindingRecord&) override {}
    void case_failed(std::uint64_t, const FindingRecord&) override {}
    void shrinking(const Finding&) override {}
    void shrunk(std::uint64_t, const Scenario&, const CheckResults&) override {}
  } notes;
  Worker worker(subject);
  const CheckJob job{.known = scenario_files({folder}), .cases = 0};
  Exclusions exclusions = run_check(worker, job, notes).exclusions;
  for (const Ingredients& needs : exclusions.known)
    fmt::print(stderr, "not checked: cases with what a known bug needs ({})\n", to_string(needs));
  return exclusions;
}

class PropertyTest : public testing::Test {
 public:
  PropertyTest(SubjectSpec subject, Property property, Exclusions exclusions)
      : worker_(std::move(subject)),
        property_(std::move(property)),
        exclusions_(std::move(exclusions)) {}

  void TestBody() override {
    const Plan plan{worker_.probed_profile()};
    rc::detail::checkGTest([&] { never_broken(*scenarios_excluding(plan, exclusions_)); });
  }

 private:
  void never_broken(const Scenario& scenario) {
    RC_PRE(exclusions_.allow(scenario));
    Worker::Options options{.lenient = true, .impatient = has_stalled_, .fuel = most_work};
    // An age that wraps shows only beside the age that it should have.
    const bool is_about_ages = property_.rules == std::vector{Rule::age_fits_4_bits};
    if (!property_.rules.empty())
      options.claims = is_about_ages ? std::uint32_t{TENURE_AGE_THRESHOLD} : property_.claims;
    worker_.take_tally();
    const Verdict verdict =
        LastCheck::record(scenario, [&] { return worker_.check(scenario, options); });
    RC_PRE(!verdict.unfinished);
    if (!verdict.violation) return classify(worker_.take_tally());
    // Another rule's breach ended the run early, and is its own property's to report.
    const Rule rule = verdict.violation->rule;
    has_stalled_ |= rule >= Rule::hang;
    RC_PRE(property_.rules.empty() || std::ranges::count(property_.rules, rule) != 0);
    RC_FAIL(describe(*verdict.violation, scenario));
  }

  static constexpr Work most_work = 50'000'000;  // a few seconds

  Worker worker_;
  Property property_;
  Exclusions exclusions_;
  bool has_stalled_ = false;  // so that shrinking does not wait as long for each candidate
};

}  // namespace
}  // namespace tenure

int main(int argc, char** argv) try {
  using namespace tenure;
  testing::InitGoogleTest(&argc, argv);
  const bool has_known = argc == 4 && argv[2] == std::string_view("--known");
  if (argc != 2 && !has_known)
    throw InputError("usage: tenure-properties SUBJECT [--known DIR] [--gtest_filter=…]");
  const SubjectSpec subject = find_subject(argv[1]);
  const Profile profile = Worker(subject).profile();
  const Exclusions exclusions = has_known ? needs_of_known_bugs(subject, argv[3]) : Exclusions{};
  for (const Property& property : all_properties()) {
    if (!property.applies_to(profile)) continue;
    testing::RegisterTest(property.suite, property.name, nullptr, nullptr, __FILE__, __LINE__,
                          [=] { return new PropertyTest(subject, property, exclusions); });
  }
  return RUN_ALL_TESTS();
} catch (const tenure::InputError& error) {
  fmt::print(stderr, "tenure-properties: {}\n", error.what());
  return 2;
}

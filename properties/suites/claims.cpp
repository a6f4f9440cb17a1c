// The built-in heap under RapidCheck: once against the model, and once for each policy and each
// invariant with the model switched off, so that a mistake which both share still shows.
#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/gtest.h>

#include <algorithm>
#include <cstdlib>

#include "tenure/properties/checker/probe.hpp"
#include "tenure/properties/rapidcheck.hpp"
#include "tenure/properties/search/counterexample.hpp"
#include "tenure/properties/worker/subjects.hpp"

namespace tenure {
namespace {

// RC_PARAMS in the environment overrides this.
const int seeded = setenv("RC_PARAMS", "seed=1 max_success=500", 0);

// Asserts that a random scenario breaks none of `rules`. With `claims`, the model takes no part.
void never_broken(std::initializer_list<Rule> rules, std::optional<std::uint32_t> claims = 0) {
  static const tenure_subject& subject = *load_library(find_subject("heap"));
  static const Profile profile = probe(subject);
  const Scenario scenario = *scenarios({profile});
  const auto violation =
      check(subject, profile, scenario, {.lenient = true, .claims = claims}).violation;
  if (!violation) return;
  // Another rule's breach ended the run early, and is its own property's to report.
  RC_PRE(rules.size() == 0 || std::ranges::count(rules, violation->rule) != 0);
  RC_FAIL(describe(*violation, scenario));
}

RC_GTEST_PROP(Model, heap_agrees_with_the_model, ()) { never_broken({}, std::nullopt); }

RC_GTEST_PROP(Policies, objects_go_to_eden_first, ()) {
  never_broken({Rule::eden_first}, TENURE_EDEN_FIRST);
}
RC_GTEST_PROP(Policies, only_large_objects_are_pretenured, ()) {
  never_broken({Rule::pretenure}, TENURE_PRETENURE);
}
RC_GTEST_PROP(Policies, survivors_age_until_the_threshold, ()) {
  never_broken({Rule::age_threshold}, TENURE_AGE_THRESHOLD);
}
RC_GTEST_PROP(Policies, threshold_follows_survivor_ages, ()) {
  never_broken({Rule::dynamic_age}, TENURE_DYNAMIC_AGE);
}
RC_GTEST_PROP(Policies, minor_runs_only_under_guarantee, ()) {
  never_broken({Rule::promotion_guarantee}, TENURE_PROMOTION_GUARANTEE);
}
RC_GTEST_PROP(Policies, full_collection_keeps_order, ()) {
  never_broken({Rule::full_collection}, TENURE_SLIDING_OLD);
}

RC_GTEST_PROP(Invariants, no_live_object_is_lost, ()) {
  never_broken({Rule::no_live_object_lost, Rule::survivors});
}
RC_GTEST_PROP(Invariants, payloads_start_zeroed_and_stay_intact, ()) {
  never_broken({Rule::new_object_zeroed, Rule::payload_intact});
}
RC_GTEST_PROP(Invariants, hashes_and_locks_survive_moves, ()) {
  never_broken({Rule::hash_stable, Rule::lock_held});
}
RC_GTEST_PROP(Invariants, nothing_dangles_or_overlaps, ()) {
  never_broken({Rule::no_dangling_reference, Rule::no_overlap});
}
RC_GTEST_PROP(Invariants, age_never_exceeds_15, ()) {
  never_broken({Rule::age_fits_4_bits}, TENURE_AGE_THRESHOLD);
}
RC_GTEST_PROP(Invariants, minor_empties_eden_and_to_space, ()) {
  never_broken({Rule::young_empty_after_minor});
}
RC_GTEST_PROP(Invariants, used_bytes_are_those_of_the_objects, ()) {
  never_broken({Rule::used_bytes});
}
RC_GTEST_PROP(Invariants, full_collection_leaves_no_garbage, ()) {
  never_broken({Rule::no_garbage_after_full});
}
RC_GTEST_PROP(Invariants, memory_runs_out_only_when_full, ()) {
  never_broken({Rule::out_of_memory}, TENURE_SLIDING_OLD);
}
RC_GTEST_PROP(Invariants, old_to_young_references_are_remembered, ()) {
  never_broken({Rule::remembered_set});
}

}  // namespace
}  // namespace tenure

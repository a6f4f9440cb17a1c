// The changes that the shrinker tries. Each pass lists edits of one kind, boldest first, and knows
// nothing of the others. An edit need not keep the scenario tidy, or even runnable.
#pragma once

#include <functional>
#include <vector>

#include "tenure/properties/generator/dice.hpp"
#include "tenure/properties/subject/profile.hpp"
#include "tenure/scenario/edits.hpp"

namespace tenure {

using Edit = std::function<void(Scenario&)>;
using Edits = std::vector<Edit>;

struct Draft {
  const Scenario& scenario;
  Layout layout{};
  bool any_capacities = true;  // the subject takes a `heap` line
  bool any_policy = false;     // neither the user nor the subject has named one
  bool any_start = true;       // it takes `resident` and `history`
  bool any_pretenuring = true;
  std::uint32_t capabilities = ~0U;                   // as in a Profile
  std::optional<std::size_t> failing = std::nullopt;  // the statement at which it fails

  [[nodiscard]] bool can_run(Op op) const {
    return (capabilities & bit_of(form_of(op).needs)) != 0;
  }
};
// What edits may change for this subject.
Draft draft_of(const Scenario& scenario, const Profile& profile, bool keep_policy);

using Pass = Edits (*)(const Draft&);

// A loop that shifts an array along costs the square of its length, so no edit makes a longer one.
constexpr std::uint32_t most_to_shift = 4096;

// The passes that try every pair wait until a scenario is this short.
constexpr std::size_t short_enough = 40;

// statement_edits.cpp
Edits cut_tail(const Draft& draft);
Edits delete_runs(const Draft& draft);
Edits delete_one(const Draft& draft);
Edits delete_pairs(const Draft& draft);
Edits delete_variables(const Draft& draft);
Edits fold_repeats(const Draft& draft);
Edits replace_statements(const Draft& draft);
Edits merge_variables(const Draft& draft);
Edits move_statements(const Draft& draft);

// loop_edits.cpp
Edits delete_loops(const Draft& draft);
Edits lower_rounds(const Draft& draft);
Edits merge_loops(const Draft& draft);

// run_edits.cpp
Edits fold_runs(const Draft& draft);
std::vector<Statement> loop_of(std::uint64_t rounds, std::vector<Statement> body);

// pace_edits.cpp
Edits set_pace(const Draft& draft);

// array_edits.cpp
Edits join_arrays(const Draft& draft);
Edits fill_by_loop(const Draft& draft);
// Makes the array that statement `index` allocates longer or shorter, and its copies with it.
void stretch_array(Scenario& scenario, std::size_t index, std::int32_t change);

// size_edits.cpp
Edits scale_down(const Draft& draft);
Edits lower_numbers(const Draft& draft);
Edits lower_in_pairs(const Draft& draft);
Edits delete_and_compensate(const Draft& draft);
Edits delete_and_realign(const Draft& draft);
Edits reset_settings(const Draft& draft);
Edits use_default_heap(const Draft& draft);

// detours.cpp: edits that make nothing simpler, but may let other statements go.
Edits unroll_loops(const Draft& draft);
Edits make_collections_explicit(const Draft& draft);
Edits split_variables(const Draft& draft);
Edits take_shortcuts(const Draft& draft);

// wander.cpp: a random small change, which may be a step in any direction.
void wander(Scenario& scenario, const Draft& draft, Dice& dice);

// The statements that ask this subject to collect, plainest first.
std::vector<Statement> collections_of(const Draft& draft);

// The statements that the model would skip, at least once, on its way through this many steps.
std::vector<std::size_t> unrunnable(const Scenario& scenario, const Profile& profile,
                                    std::uint64_t steps);

}  // namespace tenure

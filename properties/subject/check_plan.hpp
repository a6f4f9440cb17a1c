// Which checks apply to a subject in one scenario, and from which statement on they no longer do.
// All that a report lists as "not checked" is read off the table behind this.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "tenure/properties/subject/profile.hpp"

namespace tenure {

enum class Check : std::uint8_t {
  safety,  // which every subject gets
  collections,
  references,
  hashes,
  locks,
  pins,
  weak_references,
  finalizers,
  extents,
  remembered_set,
  precision,
  steady_memory,
  bounded_memory,
  debts,  // what a full collection owes to weak references and finalizers
  verifier,
  pacing,
  policy,
  layout,  // objects have their declared sizes, and die only by the plain rules
  looks,
  // These are only ever excused.
  lapses,
  age_tables,
  evacuation,
  stale_roots,
  identity,
  footprint,
  refusals,
};
constexpr std::size_t check_count = static_cast<std::size_t>(Check::refusals) + 1;

// How often each check was left out, though the subject allows it.
using Omissions = std::array<std::uint64_t, check_count>;

class CheckPlan {
 public:
  CheckPlan(const Profile& profile, const Scenario& scenario, Omissions& omissions);

  [[nodiscard]] bool has(Check check) const { return (active_ & bit(check)) != 0; }
  [[nodiscard]] bool follows_model() const {
    return has(Check::policy) && profile_.follows_model();
  }

  // The statement is about to run. Returns whether that has changed the plan.
  bool enter(const Statement& statement) {
    const bool is_plain = !is_beyond_policy(statement) && statement.op != Op::set_weak_root;
    return is_plain && active_ == allowed_ && !is_resizing_ ? false : revise(statement);
  }

  // A JVM has begun to resize its spaces, which ends the policy from the next statement on.
  void note_resizing() { is_resizing_ = true; }

  // One instance of a check cannot be decided.
  void excuse(Check check) { ++omissions_[static_cast<std::size_t>(check)]; }

 private:
  static constexpr std::uint32_t bit(Check check) { return 1U << static_cast<unsigned>(check); }
  bool revise(const Statement& statement);

  const Profile& profile_;
  Omissions& omissions_;
  std::uint32_t allowed_ = 0;
  std::uint32_t active_ = 0;
  bool is_resizing_ = false;
};

// Whether the subject's policy says nothing of what follows this statement.
bool ends_policy(const Statement& statement, const Profile& profile);

// The capabilities whose statements end a check, as bits.
std::uint32_t capabilities_that_end(Check check, const Profile& profile);

// A line for each check that the subject does not allow, with what would allow it, and for each
// that was left out, with how often and why.
std::vector<std::string> not_checked(const Profile& profile, const Omissions& omissions);

}  // namespace tenure

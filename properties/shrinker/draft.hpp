// The scenario that is being shrunk, and what the passes need to know of it.
#pragma once

#include <vector>

#include "tenure/properties/subject/profile.hpp"
#include "tenure/scenario/edits.hpp"

namespace tenure {

// The statements from `first` up to `end`.
struct Stretch {
  std::size_t first = 0;
  std::size_t end = 0;

  [[nodiscard]] std::size_t size() const { return end - first; }
};

struct Draft {
  Draft(const Scenario& its_scenario, const Profile& subject, bool keep_policy);

  // The statement, and its body if it is a `repeat`.
  [[nodiscard]] Stretch extent_of(std::size_t index) const;
  [[nodiscard]] std::vector<Statement> copy_of(Stretch stretch) const;
  // Where an edit of two statements looks for the second. All pairs would cost the square.
  [[nodiscard]] Stretch near(std::size_t index) const;
  // What the statement allocates in a whole run.
  [[nodiscard]] Bytes bytes_of(std::size_t index) const;
  // The statements that ask this subject to collect.
  [[nodiscard]] std::vector<Statement> collections() const;

  const Scenario& scenario;
  const std::vector<Statement>& statements;
  const Profile& profile;
  Layout layout;
  Bytes word;                        // what sizes are multiples of
  bool any_capacities;               // the subject takes a `heap` line
  bool any_start;                    // it takes `resident` and `history`
  bool any_policy;                   // neither the user nor the subject has named one
  std::vector<std::uint64_t> times;  // how often each statement is reached
};

std::vector<Statement> loop_of(std::uint64_t rounds, std::vector<Statement> body);
// Braces in the stretch stay, as in erase_statements().
void replace_stretch(Scenario& scenario, Stretch stretch, const std::vector<Statement>& with);

}  // namespace tenure

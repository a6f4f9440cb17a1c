// Turns a failing scenario into the simplest one that fails the same way.
#pragma once

#include <functional>
#include <span>

#include "tenure/properties/checker/checker.hpp"
#include "tenure/properties/checker/finding.hpp"
#include "tenure/properties/shrinker/edits.hpp"

namespace tenure {

struct ShrinkOptions {
  bool keep_policy = true;
  std::function<void(const Finding&)> on_progress = nullptr;  // at each simpler scenario
  // Turns down a scenario although it fails with the same signature.
  std::function<bool(const Finding&)> shuns = nullptr;
  unsigned jobs = 1;  // they do not change the result
};

// Runs the first of some scenarios, and as many of the next as it can at the same time. It skips
// the statements that cannot run. It may throw Interrupted.
using ShrinkTest = std::function<std::vector<Verdict>(std::span<const Scenario>, Work fuel)>;

// Goes on for as long as it gains, and the same failure always gives the same result. That has no
// statement that cannot run. Nor has it one that can be deleted, unless it is marked `interrupted`:
// the test threw Interrupted, or so many statements are left that only a sample of them was tried.
Finding shrink(const ShrinkTest& test, const Profile& profile, const Finding& found,
               const ShrinkOptions& options = {});

}  // namespace tenure

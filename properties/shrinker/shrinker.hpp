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
  // The limit of effort, in rough microseconds. Without it, about ten seconds' worth.
  std::optional<std::uint64_t> work = std::nullopt;
  std::uint64_t work_per_attempt = 0;  // beside that of running the scenario
  unsigned jobs = 1;                   // they do not change the result
};

// Runs the first of some scenarios, and as many of the next as it can at the same time. It skips
// the statements that cannot run. It may throw Interrupted.
using ShrinkTest = std::function<std::vector<Verdict>(std::span<const Scenario>, Work fuel)>;

// The result has no statement that can be removed, or that cannot run. The effort is counted in
// work and not in time, so the same failure always gives the same result.
Finding shrink(const ShrinkTest& test, const Profile& profile, const Finding& found,
               const ShrinkOptions& options = {});

constexpr std::uint64_t work_to_start_a_process = 3000;
// What it took to reach this verdict, in rough microseconds.
std::uint64_t work_of(const Scenario& scenario, const Verdict& verdict, const Profile& profile);

}  // namespace tenure

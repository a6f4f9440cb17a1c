// Runs one scenario on a subject, with the model beside it.
#pragma once

#include <functional>
#include <optional>
#include <ostream>
#include <span>
#include <vector>

#include "tenure/properties/checker/driver.hpp"
#include "tenure/properties/checker/step_view.hpp"
#include "tenure/properties/checker/tally.hpp"
#include "tenure/properties/subject/profile.hpp"

namespace tenure {

struct CheckOptions {
  // Skip a statement that cannot run. In a user's file it is an error.
  bool lenient = false;
  // Hold the subject to these model-free claims in place of the model.
  std::optional<std::uint32_t> claims = std::nullopt;
  Tally* tally = nullptr;
  Position* position = nullptr;
  // Gets the observation log. A run that is logged goes on after it has broken the policy.
  std::ostream* log = nullptr;
  // Past this much work it ends unfinished, after a last look at the heap.
  Work fuel = unlimited;
  // For a search, which runs a failure again. It gives no reasons, and may see a damaged payload
  // late: see oracles/payloads.hpp.
  bool hasty = false;
  // Sees the model's reasons after each step.
  std::function<void(const Trace&, const Graph&)> on_trace = nullptr;
  // Sees each step that has broken no rule. What it throws passes through check().
  std::function<void(const StepView&)> on_step = nullptr;
  // For a fuzzer: each situation that the run meets sets one of these. See oracles/situations.hpp.
  std::span<std::uint8_t> situations{};
};

struct Verdict {
  std::optional<Violation> violation;
  std::vector<std::size_t> skipped;  // statements, by index, each once
  // What the subject started with, which need not be what the scenario asked for.
  Capacities capacities;
  Bytes resident = 0;
  std::vector<Bytes> history;
  Bytes footprint = 0;      // that it ended with
  Work work = 0;            // or 0 if the subject died
  bool unfinished = false;  // it broke no rule before its fuel ran out
  std::uint64_t runs = 1;   // that a worker took to come to it
};

// The subject runs in this process: see Worker for a run that survives a crash. Throws InputError.
Verdict check(const tenure_subject& subject, const Profile& profile, const Scenario& scenario,
              const CheckOptions& options = {});

}  // namespace tenure

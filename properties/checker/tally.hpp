// How often each rule fired, and on which side of its boundary.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "tenure/model/trace.hpp"
#include "tenure/properties/checker/follow/follower.hpp"
#include "tenure/properties/checker/reasons.hpp"
#include "tenure/properties/subject/check_plan.hpp"

namespace tenure {

// Plain numbers only, since workers keep theirs in shared memory.
struct Tally : TraceCounts {
  std::uint64_t cases = 0;
  std::uint64_t steps = 0;
  std::uint64_t minor_collections = 0;
  std::uint64_t full_collections = 0;
  std::uint64_t unasked_collections = 0;  // that the subject started by itself, as it allocated
  std::uint64_t allocations = 0;
  std::uint64_t refusals = 0;    // a `new` that ran out of memory
  std::uint64_t skipped = 0;     // statements that could not run, each time
  std::uint64_t unfinished = 0;  // cases that ran out of fuel
  std::uint64_t asked_fulls = 0;
  std::uint64_t fulls_done = 0;  // of those, as usage() counts
  std::uint64_t asked_minors = 0;
  std::uint64_t minors_done = 0;
  std::uint64_t minors_made_full = 0;  // asked for, and only a full collection ran
  Exactness exactness;
  Omissions omissions{};
  struct Runtime {
    // By Op: the calls other than `new` that may fail, and were not refused memory.
    std::array<std::uint64_t, forms.size()> calls_done{};
    std::array<std::uint64_t, forms.size()> calls_failed{};
    std::array<std::uint64_t, most_phases> phases{};  // the steps that ended in each
    std::uint64_t weak_writes = 0;
    std::uint64_t cleared = 0;
    std::uint64_t finalizers = 0;
    std::uint64_t finalized = 0;
    std::uint64_t refuses = 0;
    std::uint64_t refused_steps = 0;
  } runtime;

  void add_exactness(const Exactness& more);
  Tally& operator+=(const Tally& other);
};

// Whether one of these policies has a question or an outcome. Those of TLABs need a flag as well.
bool in_play(auto row, const Tally& tally, const std::vector<Policy>& policies) {
  const Tally::Sides& refills = tally.questions[static_cast<std::size_t>(Question::new_tlab_fits)];
  return (rule_of(row) != Rule::tlab || refills != Tally::Sides{}) &&
         std::ranges::any_of(policies, [row](const Policy& each) { return applies(row, each); });
}

// The sides and outcomes that one of these policies has, and that were never reached.
std::vector<std::string> missed(const Tally& tally, const std::vector<Policy>& policies);

}  // namespace tenure

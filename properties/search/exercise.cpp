#include "tenure/properties/search/exercise.hpp"

#include <algorithm>

namespace tenure {

std::vector<Shortfall> hardly_exercised(const Tally& tally, const Cases& cases,
                                        const Profile& profile) {
  std::vector<Shortfall> shortfalls;
  const auto expect = [&](double least_share, const Shortfall& share) {
    if (static_cast<double>(share.count) < least_share * static_cast<double>(share.of))
      shortfalls.push_back(share);
  };
  expect(0.75, {"whole cases", cases.passed, cases.passed + cases.failed + tally.unfinished,
                "cases ran to their end"});
  expect(0.75, {"statements", tally.steps, tally.steps + tally.skipped, "steps could run"});
  expect(0.5, {"allocation", tally.allocations, tally.allocations + tally.refusals,
               "allocations found room"});
  const Tally::Runtime& runtime = tally.runtime;
  for (const auto& [op, call] : {std::pair(Op::store, "store_by()"),
                                 {Op::resize, "resize()"},
                                 {Op::store_weak, "store_weak()"},
                                 {Op::finalize, "add_finalizer()"}}) {
    const auto row = static_cast<std::size_t>(op);
    const std::uint64_t done = runtime.calls_done.at(row);
    expect(0.5, {call, done, done + runtime.calls_failed.at(row), "calls succeeded"});
  }
  expect(0.01, {"clearing of weak references", runtime.cleared, runtime.weak_writes,
                "that were written were seen cleared"});
  expect(0.02, {"finalizers", runtime.finalized, runtime.finalizers, "that were added ran"});
  expect(0.02, {"refused memory", runtime.refused_steps, runtime.refuses,
                "`refuse` statements led to a refusal"});
  const auto& phases = profile.vocabulary.phases;
  for (std::size_t phase = 1; phase < phases.size(); ++phase) {
    expect(0.001, {"the phase " + name_of(phases[phase].word), runtime.phases.at(phase),
                   tally.steps, "steps stopped in it"});
  }
  if (!profile.has_usage) return shortfalls;

  const std::uint64_t collections = tally.minor_collections + tally.full_collections;
  expect(0.25, {"minor collections on request", tally.minors_done, tally.asked_minors,
                "requests were counted as minor ones in usage()"});
  expect(0.5, {"full collections on request", tally.fulls_done, tally.asked_fulls,
               "requests were counted in usage()"});
  if (tally.minor_collections != 0 || profile.claims != 0) {
    expect(0.05, {"minor collections", tally.minor_collections, collections,
                  "collections were minor ones"});
  }
  expect(0.01,
         {"full collections", tally.full_collections, collections, "collections were full ones"});
  expect(0.02, {"collections inside an allocation", tally.unasked_collections, collections,
                "collections were started by the subject"});
  expect(0.5, {"collections", collections, cases.passed, "cases, at most, had one"});
  return shortfalls;
}

}  // namespace tenure

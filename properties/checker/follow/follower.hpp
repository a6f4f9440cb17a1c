// Runs the model beside a collector. It takes from the collector only what a policy leaves open,
// and says where the collector did something that no visiting order explains.
//
// How it works
//
// A policy leaves one thing open: the order in which a minor collection visits the survivors. The
// heap after the collection gives that order away, so the follower reads it off, has the model run
// the step in it, and compares the two heaps (replay.hpp, compare.hpp). For most steps that is all.
//
// The order is *hidden* when a full collection follows in the same step and the heap between the
// two is not shown, as in every log. Sliding keeps objects in order, though, so the live survivors
// still lie in runs: those that were promoted, those that were stranded, those that were copied.
// One pass finds the few ways to cut them into such runs (hidden_minor.hpp). What remains is the
// fate of the *dead* survivors, which only a dead old object held: they took room in the minor
// collection and left no trace after the full one. Sharing them out is a subset-sum problem, which
// is searched within a budget of work (hidden_orders.hpp). The search only proposes orders. An
// order counts once its replay has reproduced all that was seen, and the step is then *exact*.
//
// Two orders may explain a step and yet leave different states, since no log shows the bytes that
// were promoted (they feed the average), whether the heap is tight, or where in old the dead wood
// lies. So the follower keeps a set of *candidates*, which agree on all that can be seen, and later
// steps narrow it (candidates.hpp). A step is wrong when it leaves no candidate.
//
// A search that runs out may have missed the true order. The step is then also held to what is
// true in every order, which takes about linear time (bounds.hpp), and a *doubtful* candidate
// stands for all the orders that were not tried: it knows the average only as a range, and perhaps
// not where its dead wood lies. A step that only the bounds or such a doubt let through is *loose*.
// Doubt does not spread: a later step is exact again unless its own outcome hangs on it, each new
// sample narrows the range, and a collection that leaves no dead wood ends the doubt about that.
#pragma once

#include <optional>
#include <vector>

#include "tenure/properties/checker/follow/candidates.hpp"
#include "tenure/properties/checker/follow/lazy_locks.hpp"
#include "tenure/properties/checker/follow/step.hpp"
#include "tenure/properties/checker/reasons.hpp"

namespace tenure {

struct Exactness {
  std::uint64_t hidden = 0;  // steps in which a full collection hid a minor one's order
  std::uint64_t loose = 0;   // steps that were held only to bounds
  std::uint64_t loose_and_hidden = 0;
};

class Follower {
 public:
  struct Options {
    bool lazy_unlock = false;                // see lazy_locks.hpp
    std::uint64_t search_work = 20'000'000;  // for each hidden step; 0 leaves only the bounds
    TraceCounts* counts = nullptr;
    bool gives_reasons = true;  // in its trace, and so in its violations
  };

  // The graph must outlive the follower.
  Follower(const Settings& settings, const Graph& graph, Options options);

  std::optional<Violation> follow(const Step& step);

  [[nodiscard]] const Config& config() const { return config_; }
  // The candidates agree on all that can be observed, so any of them will do. After a violation it
  // is what the model expected.
  [[nodiscard]] const Heap& heap() const { return candidates_.front().heap; }
  [[nodiscard]] const Trace& trace() const { return trace_; }  // of the last step
  [[nodiscard]] const Exactness& exactness() const { return exactness_; }

 private:
  std::optional<Violation> replay_each(const Step& step);
  std::optional<Violation> explain(const Step& step);

  Config config_;
  const Graph& graph_;
  Options options_;
  following::LazyLocks locks_;
  std::vector<following::Candidate> candidates_;  // the doubtful ones last
  Trace trace_;
  Exactness exactness_;
};

}  // namespace tenure

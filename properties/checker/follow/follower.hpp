// Runs the model beside a collector. It takes from the collector only what a policy leaves open,
// and says where the collector did something that no visiting order explains.
//
// The model asks its Witness at each open choice. Most answers can be read off the heap that was
// seen (orders.hpp), and the follower tries the rest in turn (choices.hpp), within a budget of
// work. A step is checked *exactly* when some replay reproduces all that was seen.
//
// Two replays may do so and yet leave different states, since no log shows the bytes that were
// promoted (they feed the average) or where in old the dead wood lies. So the follower keeps a set
// of *candidates*, and later steps narrow it. A step is wrong when it leaves no candidate.
//
// A search that runs out may have missed the true order. The step is then also held to what is true
// in every order (any_order.hpp), and *doubtful* candidates stand for the orders that were not
// tried. A step that only this, or only a doubtful average, lets through is *loose*.
#pragma once

#include <optional>
#include <vector>

#include "tenure/properties/checker/follow/replay.hpp"
#include "tenure/properties/checker/reasons.hpp"

namespace tenure {

struct Exactness {
  std::uint64_t hidden = 0;  // steps in which a full collection hid a minor one's order
  std::uint64_t loose = 0;   // steps that were held only to what every order allows
  std::uint64_t loose_and_hidden = 0;
};

class Follower {
 public:
  struct Options {
    bool lazy_unlock = false;             // see lazy_locks.hpp
    std::uint64_t search_work = 400'000;  // for each step, in objects replayed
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
  // Whether the last step took the collector where no model can follow. It was not checked.
  [[nodiscard]] bool has_ended() const { return has_ended_; }
  [[nodiscard]] const Trace& trace() const { return trace_; }  // of the last step
  [[nodiscard]] const Exactness& exactness() const { return exactness_; }

 private:
  struct Search;
  std::optional<Violation> replay_each(const following::Situation& situation);
  std::optional<Violation> search(const following::Situation& situation);
  void search_from(const following::Candidate& before, const following::Situation& situation,
                   Search& all);

  Policy policy_;
  Config config_;
  const Graph& graph_;
  Options options_;
  following::LazyLocks locks_;
  std::vector<following::Candidate> candidates_;  // the doubtful ones last
  Trace trace_;
  Exactness exactness_;
  following::Choices no_choices_{1};
  bool has_ended_ = false;
};

}  // namespace tenure

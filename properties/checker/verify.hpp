// Holds a recorded observation log to the model.
#pragma once

#include <functional>
#include <optional>

#include "tenure/properties/checker/checker.hpp"
#include "tenure/properties/checker/follow/follower.hpp"
#include "tenure/scenario/text/log.hpp"

namespace tenure {

// One step as the model saw it, just before a `new` assigns its variable.
struct FollowedStep {
  std::uint64_t number;
  const Statement& statement;
  const Graph& graph;
  const Step& step;
  const Follower& follower;
  bool agrees;  // with the log; if not, it is the last
};

// Counts into `tally`. Throws InputError for a statement that cannot run or a line that is no JSON.
std::optional<Violation> verify(const Scenario& scenario, LogReader& log, Tally& tally,
                                const Layout& layout = {},
                                const std::function<void(const FollowedStep&)>& on_step = nullptr);

}  // namespace tenure

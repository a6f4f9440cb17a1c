// A subject that claims the whole policy does what the reference model does, byte for byte.
#pragma once

#include "tenure/properties/checker/oracle.hpp"

namespace tenure {

class Model final : public Oracle {
 public:
  explicit Model(Scene& scene)
      : Oracle(scene, Check::policy, scene.profile.follows_model() && !scene.options.claims) {}

  void started() override {
    const auto describe = [](const Capacities& sizes) {
      return fmt::format("eden={} survivor={} old={}", sizes.eden, sizes.survivor, sizes.old);
    };
    if (const Capacities own = capacities_in(scene_.usage); own != scene_.config.capacities) {
      breach(Rule::sizing, "the capacities", describe(scene_.config.capacities), describe(own));
    }
    follower.emplace(scene_.settings, graph_,
                     Follower::Options{.lazy_unlock = profile_.has(TENURE_LAZY_UNLOCK)});
  }

  void ended(const Ending& ending) override {
    auto violation = follower->follow(ending.step);
    const CheckOptions& options = scene_.options;
    if (asks_heap(ending.statement.op)) {
      if (options.tally != nullptr) options.tally->count(follower->trace());
      if (options.on_trace) options.on_trace(follower->trace(), graph_);
    }
    if (!violation) return;
    breach_of_policy(std::move(*violation));
    follower.reset();
  }

  std::optional<Follower> follower;
};

}  // namespace tenure

// A subject that claims the whole policy does what the reference model does, byte for byte.
#pragma once

#include "tenure/properties/checker/oracle.hpp"

namespace tenure {

class Model final : public Oracle {
 public:
  explicit Model(Scene& scene)
      : Oracle(scene, Check::policy,
               scene.profile.follows_model() &&
                   (!scene.options.claims || scene.config.collector == Collector::parallel)) {}

  void started() override {
    const auto describe = [](const Capacities& sizes) {
      return fmt::format("eden={} survivor={} old={}", sizes.eden, sizes.survivor, sizes.old);
    };
    if (const Capacities own = capacities_in(scene_.usage); own != scene_.config.capacities) {
      breach(Rule::sizing, "the capacities", describe(scene_.config.capacities), describe(own));
    }
    follower.emplace(
        scene_.settings, graph_,
        Follower::Options{.lazy_unlock = profile_.has(TENURE_LAZY_UNLOCK),
                          .counts = scene_.options.tally,
                          .gives_reasons = !scene_.options.hasty || scene_.options.on_trace});
  }

  void ended(const Ending& ending) override {
    auto violation = follower->follow(ending.step);
    if (scene_.options.on_trace && asks_heap(ending.statement.op))
      scene_.options.on_trace(follower->trace(), graph_);
    if (follower->has_ended()) {
      plan_.excuse(Check::policy);
      plan_.note_resizing();
    }
    if (!violation) return;
    breach_of_policy(std::move(*violation));
    follower.reset();
  }

  std::optional<Follower> follower;
};

}  // namespace tenure

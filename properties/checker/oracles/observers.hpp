// These only watch: one writes the observation log, and one shows each step to a property.
#pragma once

#include <utility>

#include "tenure/properties/checker/oracle.hpp"
#include "tenure/scenario/text/log.hpp"

namespace tenure {

class LogWriter final : public Oracle {
 public:
  explicit LogWriter(Scene& scene) : Oracle(scene, Check::safety, scene.options.log != nullptr) {}

  void started() override {
    *scene_.options.log << format_log_line({capacities_in(scene_.usage), scene_.settings.resident})
                        << '\n';
  }
  void ended(const Ending& ending) override {
    *scene_.options.log << format_log_line(scene_.driver.steps, ending.step.seen) << '\n';
  }
};

class StepViewer final : public Oracle {
 public:
  explicit StepViewer(Scene& scene)
      : Oracle(scene, Check::safety, scene.options.on_step != nullptr) {}

  void started() override {
    if (subject_.snapshot != nullptr) return;
    throw InputError(fmt::format("subject {} lacks the function snapshot(), which on_step needs",
                                 profile_.name));
  }

  void ended(const Ending& ending) override {
    const Step& step = ending.step;
    StepView view{scene_.driver.steps, ending.statement};
    if (step.reports) {
      for (const Report& report : *step.reports) view.collections.push_back(report.kind);
    } else {
      view.collections.assign(ending.minor_collections, Collection::minor);
      view.collections.insert(view.collections.end(), ending.full_collections, Collection::full);
    }
    if (!view.collections.empty()) {
      view.objects = moves_to((step.reports ? step.reports->back().seen : step.seen).objects);
    }
    if (step.seen.placed) {
      const Object& fresh = graph_[step.fresh];
      view.objects.push_back({fresh.number, fresh.shape, std::nullopt, {{*step.seen.placed, 0}}});
      known_.emplace_back(step.fresh, view.objects.back());
    }
    scene_.options.on_step(view);
  }

 private:
  std::vector<ObjectView> moves_to(const std::vector<Placement>& placements) {
    By<ObjectId, std::optional<Location>> now(graph_.slots());
    for (const Placement& each : placements) now[each.id] = {each.space, each.age};
    std::vector<ObjectView> moves;
    moves.reserve(known_.size());
    for (auto& [id, object] : known_) {
      object.before = std::exchange(object.after, now[id]);
      moves.push_back(object);
    }
    std::erase_if(known_, [](const auto& each) { return !each.second.after; });
    return moves;
  }

  std::vector<std::pair<ObjectId, ObjectView>> known_;
};

}  // namespace tenure

#include "tenure/properties/shrinker/sweep.hpp"

#include <algorithm>

namespace tenure {

Sweep::Sweep(const Draft& draft, Pass pass, std::size_t length, Spot start, std::size_t patience)
    : draft_(draft), pass_(pass), length_(length), spot_(start), patience_(patience) {
  const std::size_t last = std::max<std::size_t>(draft.statements.size(), 1) - 1;
  if (spot_.stretches > last / length + 1) spot_ = {last / length + 1};
}

std::optional<Scenario> Sweep::next(const std::function<bool(const Scenario&)>& is_wanted) {
  while (spot_.stretches > 0) {
    const std::size_t first = (spot_.stretches - 1) * length_;
    if (!edits_)
      edits_ = pass_(draft_, {first, first + std::min(length_, draft_.statements.size() - first)});
    if (spot_.edit >= edits_->size()) {
      // The stretches that it skips are taken to have as many edits as this one.
      const std::size_t passed = stride_ / std::max<std::size_t>(edits_->size(), 1);
      spot_ = {spot_.stretches - std::clamp<std::size_t>(passed, 1, spot_.stretches)};
      edits_.reset();
      continue;
    }
    const Spot here = spot_;
    spot_.edit += stride_;
    Scenario scenario = draft_.scenario;
    (*edits_)[here.edit](scenario);
    tidy(scenario);
    if (!is_wanted(scenario)) continue;
    given_.push_back(here);
    if (given_.size() >= patience_) stride_ *= 2;
    return scenario;
  }
  return std::nullopt;
}

}  // namespace tenure

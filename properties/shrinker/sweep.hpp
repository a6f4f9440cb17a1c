// Takes one pass along a scenario, from its end to its start.
#pragma once

#include "tenure/properties/shrinker/passes.hpp"

namespace tenure {

// One edit of a sweep.
struct Spot {
  std::size_t stretches = 0;  // that are left, with the one that it is in
  std::size_t edit = 0;
};

class Sweep {
 public:
  // The pass gets stretches of this length. After `patience` scenarios, the sweep skips twice as
  // many edits each time.
  Sweep(const Draft& draft, Pass pass, std::size_t length, Spot start, std::size_t patience);

  // The next edited scenario that is wanted, or none at the end.
  std::optional<Scenario> next(const std::function<bool(const Scenario&)>& is_wanted);
  // Where the scenario with this number came from.
  [[nodiscard]] Spot spot_of(std::size_t number) const { return given_[number]; }

 private:
  const Draft& draft_;
  Pass pass_;
  std::size_t length_;
  Spot spot_;
  std::size_t patience_;
  std::size_t stride_ = 1;
  std::optional<Edits> edits_;  // of the present stretch
  std::vector<Spot> given_;
};

}  // namespace tenure

// A scenario on its way to a subject, and on its way back.
#pragma once

#include "tenure/properties/checker/fuel.hpp"
#include "tenure/properties/checker/violation.hpp"

namespace tenure {

// A generated scenario. A subject can make it far dearer than its generator could know, as by
// collecting at every step. So it ends, unfinished, once it has burnt its fuel.
struct Case {
  Scenario scenario;
  Work fuel = unlimited;
};

// A scenario, and how it fails.
struct Finding {
  Scenario scenario;
  Violation violation;
  bool interrupted = false;  // shrinking ended early: this is the best so far, and not minimal
  std::uint64_t attempts = 0;
};

// Thrown by work that Ctrl-C cut short.
struct Interrupted {};
// Thrown by work that its deadline cut short.
struct OutOfTime : Interrupted {};

}  // namespace tenure

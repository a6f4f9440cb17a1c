// What the model says that each statement will meet on a JVM. Java needs to be told in advance.
#pragma once

#include <vector>

#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure::java {

// Over all the times that a statement runs.
struct Forecast {
  std::uint64_t minor_collections = 0;
  std::uint64_t full_collections = 0;
  bool may_run_out_of_memory = false;
  bool locks_null = false;
  std::vector<Shape> holders;  // of a load or a store; an array's length is left out
};

struct Survey {
  Settings settings;                // of the JVM that is nearest to the scenario's policy
  std::vector<Forecast> forecasts;  // by statement
  Forecast total;
  bool resizes = false;       // its spaces, so that the forecast is not certain
  bool pads = false;          // old to `resident`, halfway through the warm-up
  std::uint64_t warm_up = 0;  // full collections, after which the dead-wood cycle starts again
};

// Throws InputError for what Java cannot express.
Survey survey(const Source& source, const Scenario& scenario);

}  // namespace tenure::java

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
};

// Whether the program pads old to `resident`. The launcher's own objects mostly take more than
// this.
inline bool pads(const Settings& settings) { return settings.resident >= 448 * kib; }
// It warms up with a cycle of dead wood, and with a second one after it has padded.
inline Bytes cycle_of(const Settings& settings) {
  return round_up(3, settings.tuning.always_compact_count);
}
inline Bytes warm_up_of(const Settings& settings) {
  return cycle_of(settings) * (pads(settings) ? 2 : 1);
}

// Throws InputError for what Java cannot express.
Survey survey(const Source& source, const Scenario& scenario);

}  // namespace tenure::java

#pragma once

#include <vector>

#include "tenure/hotspot/serial_spaces.hpp"

namespace tenure::hotspot {

// What start-up left behind, in the model's terms.
struct Start {
  std::uint64_t resident_bytes = 0;
  std::vector<std::uint64_t> history;
  std::uint64_t full_collections = 0;
};

// Collects until the JVM is in a state that a scenario can start from: young is empty, its own
// objects are one block at the bottom of old, padded to config.resident_bytes, and the dead-wood
// cycle is at its beginning. Throws Refusal.
Start warm_up(const Jvm& jvm, const SerialSpaces& spaces, const tenure_config& config);

}  // namespace tenure::hotspot

#pragma once

#include <vector>

#include "tenure/hotspot/spaces.hpp"

namespace tenure::hotspot {

// What start-up left behind, in the model's terms.
struct Start {
  std::uint64_t resident_bytes = 0;
  std::vector<std::uint64_t> history;  // what each full collection added to old
  std::uint64_t full_collections = 0;
};

// Collects until the JVM is in a state that a scenario can start from: young is empty, its own
// objects are one block at the bottom of old, padded to the config's resident bytes, its full
// collections are a multiple of `cycle`, and a TLAB has no history. Then it allocates the config's
// start-up garbage. Throws Refusal.
Start warm_up(const Jvm& jvm, const Spaces& spaces, const tenure_config& config,
              std::uint32_t cycle);

}  // namespace tenure::hotspot

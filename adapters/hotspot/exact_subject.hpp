// A live JVM whose collector is held to the model byte for byte. Its references are addresses.
#pragma once

#include <string>

#include "tenure/hotspot/warm_up.hpp"

namespace tenure::hotspot {

struct ExactCollector {
  const char* subject;
  const char* flags;
  std::string (*policy)(const Jdk&);
  SpaceFields (*find_fields)(const Jvm&);
  Start (*warm_up)(const Jvm&, const Spaces&, const tenure_config&);
};

// A library calls it once.
tenure_subject describe_exact(const ExactCollector& collector, const char* directory);

}  // namespace tenure::hotspot

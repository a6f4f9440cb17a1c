// The real JVM that an answer stands for, and what its start-up would change.
#pragma once

#include "tenure/java/reading.hpp"

namespace tenure::java {

// Whether some JDK can be given these settings.
bool has_jvm(const Settings& settings);
// Of one of the hotspot policies.
int jdk_of(const Policy& policy);
// With these, that JDK does what the model does. The settings have no `heap` line.
std::string options_for(const Settings& settings);

// What a JVM has put in its heap when `main` starts, roughly.
struct StartUp {
  Bytes in_old;
  std::uint32_t live_kib;  // in Eden, as is the garbage
  Bytes garbage;
  std::string_view words;
};
StartUp start_up_of(const Policy& policy);

struct Ending {
  std::uint64_t minor_collections;
  std::uint64_t full_collections;
  bool out_of_memory;
  By<Variable, std::optional<Space>> spaces;

  bool operator==(const Ending&) const = default;
};

// How the run ends on the model, and how it may end after a real JVM's start-up.
std::pair<Ending, Ending> endings_of(const Scenario& scenario, const JavaRun& run);

}  // namespace tenure::java

// The real JVM that an answer stands for, and what its start-up would change.
#pragma once

#include "tenure/java/reading.hpp"

namespace tenure::java {

// Whether some JDK can be given these settings.
bool has_jvm(const Settings& settings);
// With these, the policy's JDK does what the model does. The settings have no `heap` line.
std::string options_for(Settings settings);

// What a JVM has put in its heap when `main` starts.
struct StartUp {
  Bytes in_old;
  Bytes live;  // in Eden, as is the garbage
  Bytes garbage;
};
StartUp least_start_up(const Settings& settings);

// Turns TLABs on, and starts the thread with one, after as much garbage as start-up puts in Eden.
void start_like_java(Settings& settings);

// Runs the scenario again from the least and from the most that start-up leaves, and returns what
// ends otherwise in one of those runs, such as "2 minor collections". Empty if both end as it does.
std::vector<std::string> start_up_changes(const Scenario& scenario, const JavaRun& run);

}  // namespace tenure::java

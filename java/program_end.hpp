// The part of reading Java that takes a run of the model.
#pragma once

#include "tenure/java/reading.hpp"

namespace tenure::java {

// Cuts the scenario off where an OutOfMemoryError ends the program, and notes the line.
void find_end(Scenario& scenario, JavaRun& run);

}  // namespace tenure::java

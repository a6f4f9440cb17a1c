// The part of reading Java that takes a run of the model.
#pragma once

#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure {

// Cuts the scenario off where an OutOfMemoryError ends the program, and notes the line. Throws
// StatementError at an object that the model pretenures and a TLAB would take.
void follow_java_run(Scenario& scenario, JavaRun& java);

}  // namespace tenure

// Text that came from Java and names no policy asks what a real JVM does. The model can say that
// only for some command lines and some runs, and refuses the others with the flag to add.
#pragma once

#include "tenure/java/listing/interpreter.hpp"
#include "tenure/java/reading.hpp"
#include "tenure/scenario/text/settings_reader.hpp"

namespace tenure::java {

// The settings of a text that has been read, and what it says of a real JVM.
Settings settle(text::SettingsReader head, const Interpreter& java, bool may_have_tlabs,
                JavaRun& run);

// The part of reading that takes a run of the model. Cuts the scenario off where an
// OutOfMemoryError ends the program. Throws InputError at a step that a JVM may take otherwise.
void rehearse(const Source& source, Scenario& scenario, JavaRun& run, bool is_comparing);

}  // namespace tenure::java

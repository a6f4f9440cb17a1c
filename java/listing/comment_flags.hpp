// The JVM flags in a file's `//` and `/* */` comments, where tutorials keep them among their prose.
#pragma once

#include "tenure/java/listing/interpreter.hpp"
#include "tenure/scenario/text/settings_reader.hpp"

namespace tenure::java {

// Leaves out the comments of methods that never ran. Refuses comments that would give the settings
// different values, and prose that may change them.
std::vector<text::Flag> comment_flags(std::string_view plain, const text::SettingsReader& head,
                                      const Interpreter& java);

}  // namespace tenure::java

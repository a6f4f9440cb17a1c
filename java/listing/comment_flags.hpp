// The JVM flags in a file's `//` and `/* */` comments, where tutorials keep them among their prose.
#pragma once

#include <vector>

#include "tenure/java/listing/walker.hpp"
#include "tenure/scenario/text/flag_line.hpp"

namespace tenure::java {

// Refuses comments that disagree: those that would give `settings` different values. Also refuses
// prose that may give a flag a value which would change them.
std::vector<text::Flag> comment_flags(std::string_view plain, const Settings& settings,
                                      const Seen& seen);

}  // namespace tenure::java

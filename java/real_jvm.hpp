// Text that came from Java and names no policy asks what a real JVM does. The model can say that
// only for some command lines, and refuses the others with the flag to add.
#pragma once

#include <vector>

#include "tenure/java/listing/interpreter.hpp"
#include "tenure/scenario/text/flag_line.hpp"

namespace tenure::java {

// Ends every such refusal.
constexpr std::string_view or_name_a_policy =
    "or name a policy (--policy hotspot-17) to get the model's answer";

// A flag that makes a JVM collect for its class data, which the model has not. Null if none does.
const text::Flag* small_metaspace(const std::vector<text::Flag>& flags);

// Blames `offset` for what is missing.
void require_modelled_jvm(const std::vector<text::Flag>& flags, const Settings& settings,
                          std::size_t offset, const Interpreter& java);

}  // namespace tenure::java

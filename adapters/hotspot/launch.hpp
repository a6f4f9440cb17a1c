#pragma once

#include <jni.h>

#include <string>
#include <vector>

#include "tenure/hotspot/jdk.hpp"

namespace tenure::hotspot {

// Starts the JVM with these flags and no others, and attaches this thread. A process can do so
// once. If the JVM does not start, however it gives up, this throws Refusal with what it printed.
JNIEnv* launch(const Jdk& jdk, std::vector<std::string> flags);

}  // namespace tenure::hotspot

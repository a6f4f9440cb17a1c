#pragma once

#include <string>

namespace tenure::hotspot {

// A JDK whose JVM is loaded, and not yet started.
struct Jdk {
  void* libjvm = nullptr;
  int version = 0;  // 8, 11, 17, 21 or 25
  int update = 0;   // from JDK 11: the 15 of 17.0.15
};

// The one in `directory`, or if that is empty, in JAVA_HOME or else on PATH. Throws Refusal.
Jdk load_jdk(const std::string& directory);

}  // namespace tenure::hotspot

// How a fuzzer that runs on its own ends, so that a fleet saves the input and files each cause
// apart.
#pragma once

#include <fmt/format.h>

#include <cstdlib>

namespace tenure::fuzz {

// ClusterFuzz knows a crash by its assertion and the two frames after that, and takes two crashes
// for one bug if they share two of the three. Our real frames are the same whatever the cause, so
// it gets two that are not. The brackets keep it from skipping a name that starts with `new`.
[[noreturn]] inline void crash(std::string_view cause, std::string_view account) {
  fmt::print(stderr, "{1}\nASSERTION FAILED: {0}\n    #0 0x0 in <{0}>\n    #1 0x0 in <{0}>\n",
             cause, account);
  std::abort();
}

}  // namespace tenure::fuzz

#pragma once

#include <stdexcept>

namespace tenure::hotspot {

// Why this JDK cannot be a subject, or cannot give the heap that was asked for.
struct Refusal : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace tenure::hotspot

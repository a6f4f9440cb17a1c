#pragma once

#include <utility>

#include "tenure/model/violation.hpp"

namespace tenure {

// Carries a violation from deep in a walk up to check(). It never crosses the subject's own code.
struct Breach {
  model::Violation violation;
};

[[noreturn]] inline void breach(model::Rule rule, std::string what, std::string expected,
                                std::string actual) {
  throw Breach{{rule, std::move(what), std::move(expected), std::move(actual)}};
}

}  // namespace tenure

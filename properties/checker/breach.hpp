#pragma once

#include <utility>

#include "tenure/properties/checker/violation.hpp"

namespace tenure {

// Carries a violation from deep in a walk up to check(). It never crosses the subject's own code.
struct Breach {
  Violation violation;
};

[[noreturn]] inline void breach(Rule rule, std::string what, std::string expected,
                                std::string actual) {
  throw Breach{{rule, std::move(what), std::move(expected), std::move(actual)}};
}

// The words of a message before its first number, which varies from case to case.
inline std::string gist_of(std::string_view message) {
  message = message.substr(0, message.find_first_of("0123456789\n"));
  return std::string(message.substr(0, message.find_last_not_of(' ') + 1));
}

}  // namespace tenure

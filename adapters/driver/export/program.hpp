// A scenario as a program in a driver's language, made of the lines that the driver runs.
#pragma once

#include "language.hpp"
#include "tenure/properties/checker/violation.hpp"
#include "tenure/properties/subject/profile.hpp"

namespace tenure::driver {

struct Program {
  std::string text;
  std::string unasserted;  // the same without its assertions, or empty if it has none
};

// With a violation, it ends by asserting what that broke, if a program can see that. Throws
// Unusable and InputError.
Program write_program(Scenario scenario, const std::optional<Violation>& violation,
                      const Profile& profile, const Language& language);

}  // namespace tenure::driver

// What can be said of a failure in terms that hold from one scenario to the next.
#pragma once

#include <set>
#include <string>
#include <tuple>

#include "tenure/properties/search/findings.hpp"
#include "tenure/properties/subject/profile.hpp"

namespace tenure {

// Whether a failure may be the sign of a damaged heap, which can come to light in many ways.
bool is_damage(Rule rule);

// Whether each is a check of the subject's own that ended its process, such as an assertion, and
// they are not the same one.
bool are_different_checks(const Violation& one, const Violation& other);

// How it shows: its signature, its messages without their numbers, and which way it is off.
std::string symptom_of(const Violation& violation);

struct Circumstance {
  enum class Kind : std::uint8_t {
    statement,  // a kind of statement that had run
    object,     // one of the runtime's own types, or a kind of weakness, that had been made
    outcome,    // one that the model had reached
    scene,      // the kind of statement that failed
    place,      // an outcome of that step
    scale,      // a number of steps or a size that was reached
  };
  Kind kind;
  std::string text;

  bool operator<(const Circumstance& other) const {
    return std::tie(kind, text) < std::tie(other.kind, other.text);
  }
};
using Circumstances = std::set<Circumstance>;

// What led up to it. Its scale is taken to be `margin` times smaller than it is.
Circumstances circumstances_of(const Finding& failure, const Profile& profile,
                               std::uint64_t margin = 1);

}  // namespace tenure

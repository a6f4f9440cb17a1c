#pragma once

#include <bitset>
#include <string>

#include "tenure/scenario/shape.hpp"

namespace tenure::g1 {

// Where an object may be, and at what age. A young one of age 0 is in Eden, and any other is in a
// survivor region. A humongous object counts as old.
struct Places {
  using Ages = std::bitset<max_age + 1>;
  Ages young;
  Ages old;

  static Places only(Space space, std::uint32_t age);
  [[nodiscard]] bool allows(Space space, std::uint32_t age) const;
  [[nodiscard]] Ages ages() const { return young | old; }
  Places& operator|=(const Places& more);
  bool operator==(const Places&) const = default;
};

// "3", "1 to 4" or "0 or 2 to 4"
std::string to_string(Places::Ages ages);
// "Eden", or "a survivor region at age 1 or 2, or old at age 0"
std::string to_string(const Places& places);

}  // namespace tenure::g1

// What happens to a crowd between two collections. Each spends up to the work that is left.
#pragma once

#include "tenure/properties/generator/crowd.hpp"

namespace tenure::generator {

// What a long case works on.
struct Cast {
  Crowd crowd;
  Crowd other;  // a list or a table
  Variable kept;
  Bytes longest;  // of the crowd's members
  Bytes room;     // about what the subject's heap holds
  Shape young{};  // of the objects that were last stored, which a collector may have lost
};

struct Disturbance {
  void (*happen)(Builder&, Cast&);
  enum Reach : std::uint8_t {
    passing,  // it can happen again and again
    lasting,  // it leaves another crowd
    filling,  // its work goes by the room in the heap, and not by what is left
  } reach = passing;
  bool copies = false;  // which is what a sparse table is for
};
std::span<const Disturbance> disturbances();

// A young object goes into each old place, or into each old member.
void renew(Builder& b, const Crowd& crowd, Shape& young);
// One in a few dies, or all but one in many.
void thin(Builder& b, Cast& cast);
// Makes all that lives old.
void promote(Builder& b);

}  // namespace tenure::generator

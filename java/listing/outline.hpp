// Where a listing's fields and methods are, and which method runs. No body is read here.
#pragma once

#include <vector>

#include "tenure/java/listing/tokens.hpp"

namespace tenure::java {

// Offsets in the text.
struct Stretch {
  std::size_t begin;
  std::size_t end;
};

struct Method {
  std::string_view name;
  Scanner body;     // at its '{'
  Stretch stretch;  // with the comments above it
  bool is_static;
  bool has_parameters;
};

struct Outline {
  std::string_view class_name;
  std::vector<Scanner> initializers;  // the fields and blocks that run first
  std::vector<Method> methods;
  std::size_t entry = 0;  // `main`, or else the only method
};

// Whether a class or a method starts here.
bool is_at_listing(Scanner in);

// Reads classes and members for as long as they follow.
Outline read_outline(Scanner& in);

}  // namespace tenure::java

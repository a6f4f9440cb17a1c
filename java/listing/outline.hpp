// A listing's classes, fields and methods, and which method runs. No body is read here.
#pragma once

#include <deque>
#include <vector>

#include "tenure/java/listing/tokens.hpp"
#include "tenure/scenario/shape.hpp"

namespace tenure::java {

struct Class {
  std::string_view name;
  Class* outer = nullptr;
  Shape shape = {Kind::instance};
  std::optional<text::Fault> obstacle = {};  // to any use of it
};

// A field, a method or a parameter. A constructor has the name of its class. A field with no name
// is a block that runs among the initializers.
struct Member {
  std::string_view name;
  const Class* owner = nullptr;
  bool is_static = false;
  Type type = {};
  std::optional<Scanner> code = {};  // its initializer or its body
  std::uint32_t index = 0;           // among an instance's references
  std::vector<std::pair<std::string_view, Type>> parameters = {};
  std::size_t begin = 0;  // with the comments above it
  std::size_t end = 0;
};

struct Outline {
  std::deque<Class> classes{{}};  // the first has no name, and the members that stand in no class
  std::vector<Member> fields;
  std::vector<Member> methods;

  // Reads classes and members for as long as they follow. Returns `main`, or else the only method
  // that could take its place.
  const Member& read(Scanner& in);
};

// Whether a class or a method starts here.
bool is_at_listing(Scanner in);

}  // namespace tenure::java

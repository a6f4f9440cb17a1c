// The step in front of the statement reader, which takes whatever is Java: a whole listing, or one
// statement among a scenario's own. It is no compiler. docs/java.md says what it reads.
#pragma once

#include "tenure/java/listing/walker.hpp"

namespace tenure::java {

// Passes a line that comes along when a listing is copied: a code fence, or a `javac` command.
bool skip_surroundings(Scanner& in);

class JavaReader {
 public:
  explicit JavaReader(text::Program& program) : variables_(program) {}

  // Returns false, having read nothing, if what starts here is no Java.
  bool read(Scanner& in);

  [[nodiscard]] const text::Constants& constants() const { return variables_.scope.constants; }
  [[nodiscard]] const Seen& seen() const { return seen_; }

 private:
  void read_listing(Scanner& in);

  Variables variables_;
  Seen seen_;
  Walker walker_{variables_, seen_};
};

}  // namespace tenure::java

// Picks the JVM flags out of the prose of a file's `//` and `/* */` comments.
#pragma once

#include <vector>

#include "tenure/scenario/text/flag_line.hpp"

namespace tenure::java {

// Flags that stand side by side on one line. Only within a row does the last value win.
struct Row {
  std::size_t comment;  // where it starts; `//` lines that follow each other are one comment
  std::vector<text::Flag> flags;
  bool ends_in_prose = false;
};

struct Comments {
  std::vector<Row> rows;
  // A flag's name in prose, with the number that soon follows it and may be meant as its value.
  std::vector<text::Flag> mentions;
};

Comments read_comments(std::string_view plain, std::string_view class_name);

}  // namespace tenure::java

// Numbers as people read them, and the lines that a report is made of.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "tenure/scenario/scenario.hpp"

namespace tenure::report {

// 1,234,567
std::string grouped(std::uint64_t number);
// "1 case", "1,200 cases"
std::string counted(std::uint64_t number, std::string_view noun);
// "512", "421.7K", "4M": to one decimal.
std::string rounded(Bytes bytes);
// "512", "4,194,320 (4M)"
std::string exact(Bytes bytes);
// "Eden", "from-space", "to-space", "old"
// "byte[2M]"
std::string title_of(Shape shape);

// What a line's label is coloured by.
enum class Tone : std::uint8_t { plain, step, minor, full, young, old, alarm };

// A heading if it has no text. An empty label continues the line above.
struct Line {
  Tone tone = Tone::plain;
  std::size_t depth = 0;
  std::string label;
  std::string text;
};
using Lines = std::vector<Line>;

// With the texts in one column.
std::string render(const Lines& lines, bool colour);

}  // namespace tenure::report

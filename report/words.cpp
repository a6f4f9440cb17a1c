#include "tenure/report/words.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>

#include "tenure/scenario/graph.hpp"
#include "tenure/scenario/text/numbers.hpp"

namespace tenure::report {

std::string grouped(std::uint64_t number) { return fmt::to_string(fmt::group_digits(number)); }

std::string counted(std::uint64_t number, std::string_view noun) {
  return fmt::format("{} {}{}", grouped(number), noun, number == 1 ? "" : "s");
}

std::string rounded(Bytes bytes) {
  if (bytes < kib) return fmt::to_string(bytes);
  std::string_view units = "KMGTPE";
  double size = static_cast<double>(bytes) / kib;
  for (; size >= 1023.95; size /= kib) units.remove_prefix(1);
  std::string digits = fmt::format("{:.1f}", std::round(size * 10) / 10);
  if (digits.ends_with(".0")) digits.resize(digits.size() - 2);
  return digits + units.front();
}

std::string exact(Bytes bytes) {
  return bytes < 10 * kib ? grouped(bytes) : fmt::format("{} ({})", grouped(bytes), rounded(bytes));
}

std::string title_of(Shape shape) {
  if (shape.kind != Kind::byte_array) return to_string(shape);
  return fmt::format("byte[{}]", text::format_size(shape.bytes));
}

std::string render(const Lines& lines, bool colour) {
  constexpr std::size_t text_column = 15;
  constexpr std::array codes{"2", "1", "1;36", "1;35", "32", "33", "1;31"};  // by Tone
  std::string out;
  for (const Line& line : lines) {
    if (line.tone == Tone::step) out += '\n';
    out.append(2 * line.depth, ' ');
    const char* code = codes.at(static_cast<std::size_t>(line.tone));
    out += colour && !line.label.empty() ? fmt::format("\033[{}m{}\033[0m", code, line.label)
                                         : line.label;
    if (!line.text.empty()) {
      const std::size_t column = 2 * line.depth + line.label.size();
      out.append(column < text_column ? text_column - column : 1, ' ').append(line.text);
    }
    out += '\n';
  }
  return out;
}

}  // namespace tenure::report

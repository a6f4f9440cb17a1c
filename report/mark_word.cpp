#include "tenure/report/mark_word.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>

namespace tenure::report {

MarkWord mark_word_of(const Moment& moment, ObjectId id) {
  MarkWord mark{0, moment.graph[id].hashed, moment.graph[id].locks > 0};
  for (const std::vector<Cell>& cells : moment.heap.cells.values) {
    const auto found = std::ranges::find(cells, id, &Cell::id);
    if (found != cells.end()) mark.age = found->age;
  }
  return mark;
}

void draw_mark_word(const Policy& policy, const MarkWord& mark, bool with_legend, Lines& lines) {
  constexpr std::size_t hash_bits = 31;
  const std::size_t hash_shift = policy.jdk >= 25 ? 11 : 8;
  const std::size_t top_shift = hash_shift + hash_bits;
  struct Field {
    std::string legend;
    std::string bits;
  };
  const std::array<Field, 6> fields{{
      {fmt::format("unused 63-{}", top_shift), std::string(64 - top_shift, '0')},
      {fmt::format("hash {}-{}", top_shift - 1, hash_shift),
       std::string(hash_bits, mark.hashed ? 'h' : '0')},
      {"", std::string(hash_shift - 7, '0')},
      {"age", fmt::format("{:04b}", mark.age)},
      {"", "0"},
      {"lock", mark.locked ? "00" : "01"},
  }};
  std::vector<std::string> legend;
  std::vector<std::string> bits;
  for (const Field& field : fields) {
    legend.push_back(fmt::format("{:{}}", field.legend, field.bits.size()));
    bits.push_back(field.bits);
  }
  lines.push_back({Tone::plain, 1, "mark word", fmt::to_string(fmt::join(bits, " "))});
  if (!with_legend) return;
  lines.push_back({Tone::plain, 1, "", fmt::to_string(fmt::join(legend, " "))});
  lines.push_back({Tone::plain, 1, "",
                   fmt::format("age {}, {}, {}", mark.age,
                               mark.hashed ? "hashed (h: a bit of its hash)" : "no hash",
                               mark.locked ? "locked" : "unlocked")});
}

}  // namespace tenure::report

// The binary form is a run of numbers, each a LEB128 varint. Reader and Writer walk the same
// description of it, so the two cannot drift apart.
//
// A number past its range wraps round, so that any bytes have a meaning. A range therefore never
// changes within a format. To add a statement, a variant or a setting, raise `newest_format`, and
// give the new row the next free code and that format as its `since`.
#pragma once

#include <algorithm>
#include <cstdint>
#include <string>
#include <string_view>

#include "tenure/scenario/binary/code.hpp"

namespace tenure::binary {

// Format 1 starts with a number that may have any value. So a later format needs a longer mark of
// its own, which its number follows.
constexpr std::string_view signature = "\xD4tenure\n";

class Reader {
 public:
  explicit Reader(std::string_view input) : rest_(input) {
    const bool marked = rest_.starts_with(signature);
    if (marked) rest_.remove_prefix(signature.size());
    Format stated = 0;
    number(stated, 127);
    // A number that is no format's keeps the meaning that it had in the first one with a mark.
    if (marked) format_ = stated > newest_format ? 2 : std::max(stated, first_format);
  }

  [[nodiscard]] Format format() const { return format_; }
  [[nodiscard]] bool at_end() const { return rest_.empty(); }

  template <class T>
  void number(T& value, std::uint64_t most, std::uint64_t least = 0, std::uint64_t unit = 1) {
    std::uint64_t raw = 0;
    for (int shift = 0; shift < 35 && !at_end(); shift += 7) {
      const auto byte = static_cast<unsigned char>(rest_.front());
      rest_.remove_prefix(1);
      raw |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) break;
    }
    value = static_cast<T>(least + raw % ((most - least) / unit + 1) * unit);
  }

 private:
  std::string_view rest_;
  Format format_ = first_format;
};

struct Writer {
  Writer() : bytes(signature) { number(newest_format, 127); }

  [[nodiscard]] static Format format() { return newest_format; }

  template <class T>
  void number(T& value, std::uint64_t most, std::uint64_t least = 0, std::uint64_t unit = 1) {
    std::uint64_t raw = (std::clamp(static_cast<std::uint64_t>(value), least, most) - least) / unit;
    for (; raw >= 0x80; raw >>= 7) bytes += static_cast<char>(raw | 0x80);
    bytes += static_cast<char>(raw);
  }

  std::string bytes;
};

// One of a table's rows, by its `code`. Writes `row`, or returns the row that was read.
template <class Coder, class Rows, class Row>
const Row& choice(Coder& coder, const Rows& rows, const Row& row) {
  const auto in_format = [&](const Row& each) { return each.code.is_in(coder.format()); };
  std::uint32_t number = row.code.number;
  coder.number(number, std::ranges::count_if(rows, in_format) - 1);
  return *std::ranges::find_if(
      rows, [&](const Row& each) { return in_format(each) && each.code.number == number; });
}

}  // namespace tenure::binary

// What a table's row is called in the binary form. Stored inputs depend on it: never change one.
#pragma once

#include <algorithm>
#include <cstdint>

namespace tenure::binary {

using Format = std::uint32_t;
constexpr Format first_format = 1;
constexpr Format newest_format = 3;

struct Code {
  std::uint32_t number = 0;
  Format since = first_format;  // the first format that has the row

  [[nodiscard]] constexpr bool is_in(Format format) const { return since <= format; }
};

// For a row that the binary form leaves out.
constexpr Code no_code{0, ~Format{0}};

// Whether every format numbers its rows 0, 1, 2 and so on, with no gap and no number twice.
template <class Rows>
constexpr bool is_well_numbered(const Rows& rows) {
  return std::ranges::all_of(rows, [&](const auto& row) {
    const Code code = row.code;
    if (code.since == no_code.since) return true;
    std::uint32_t lower = 0;
    std::uint32_t same = 0;
    for (const auto& other : rows) {
      if (other.code.is_in(code.since) && other.code.number < code.number) ++lower;
      if (other.code.is_in(newest_format) && other.code.number == code.number) ++same;
    }
    return code.is_in(newest_format) && lower == code.number && same == 1;
  });
}

}  // namespace tenure::binary

// Text as people type and paste it, made plain for the readers and harmless for messages.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>

namespace tenure::text {

// Stands in plain text for a byte that is not UTF-8, a control character, and the two other
// characters that XML forbids. Comments may hold it.
constexpr char unreadable = '\x7f';

// Full-width forms, dashes, quotes and spaces become their ASCII twins, every line ends in \n, and
// invisible characters go. The result is valid UTF-8, and no longer than `typed`.
std::string make_plain(std::string_view typed);

// Where the character at `offset` in make_plain(typed) came from.
std::size_t typed_offset(std::string_view typed, std::size_t offset);

// Safe to print on a terminal, and cut to `most` characters.
std::string harmless(std::string_view typed, std::size_t most = 60);

// "NAME:LINE:COLUMN: cause", then the line and a caret under the byte at `offset` in it.
std::string point_at(std::string_view name, std::size_t line_number, std::string_view line,
                     std::size_t offset, std::string_view cause);

// Throws InputError if the start of a file shows that it is UTF-16 or no text at all.
void require_text(std::string_view name, std::string_view start);

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr char to_lower(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c + 32) : c; }
constexpr bool is_letter(char c) { return to_lower(c) >= 'a' && to_lower(c) <= 'z'; }
constexpr bool is_ascii(char c) { return static_cast<unsigned char>(c) < 0x80; }

constexpr bool is_one_of(char c, std::string_view set) {
  return set.find(c) != std::string_view::npos;
}

// The longest start of the text whose characters all pass.
std::string_view prefix_of(std::string_view text, auto passes) {
  return {text.begin(), std::ranges::find_if_not(text, passes)};
}

inline bool same_letters(std::string_view a, std::string_view b) {
  return std::ranges::equal(a, b, {}, to_lower, to_lower);
}

}  // namespace tenure::text

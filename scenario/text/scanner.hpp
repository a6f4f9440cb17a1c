// A position in plain text (see characters.hpp), with the small reads that the grammars share.
#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>

#include "tenure/scenario/text/characters.hpp"

namespace tenure::text {

// What the readers throw among themselves. `explain` makes a message of it.
struct Fault {
  std::size_t offset;  // in the plain text
  std::string cause;
};

std::string explain(const Fault& fault, std::string_view name, std::string_view typed);

// The candidate that takes the fewest edits to reach, and how many. Letter case is free.
struct Nearest {
  std::string_view word;
  std::size_t edits;
};
Nearest nearest(std::string_view word, std::span<const std::string_view> candidates);

constexpr bool is_name_part(char c) {
  return is_letter(c) || is_digit(c) || c == '_' || c == '$' || !is_ascii(c);
}

// Each read also passes the spaces and comments after it, but never the end of a line.
// A copy is a bookmark: looking ahead is reading from a copy.
class Scanner {
 public:
  explicit Scanner(std::string_view plain, std::size_t offset = 0) : text_(plain) {
    advance(offset);
  }
  // A copy that passes the ends of lines too, as Java does.
  [[nodiscard]] Scanner joining_lines() const;

  [[nodiscard]] std::size_t offset() const { return offset_; }
  [[nodiscard]] std::string_view rest() const { return text_.substr(offset_); }
  [[nodiscard]] bool at_end() const { return offset_ == text_.size(); }
  // The end of the text looks like the end of a line.
  [[nodiscard]] char peek() const { return at_end() ? '\n' : text_[offset_]; }
  // The name that stands here, or nothing.
  [[nodiscard]] std::string_view peek_name() const;

  void advance(std::size_t bytes);
  void move_to(const Scanner& other) { offset_ = other.offset_; }
  std::string_view take(std::size_t bytes);
  std::string_view take_name() { return take(peek_name().size()); }

  // These take what they are given if it stands here, in any letter case.
  bool accept(char symbol);
  bool accept(std::string_view symbols);
  bool accept_word(std::string_view word);
  void require(char symbol);
  [[nodiscard]] bool at_statement_end() const {
    return peek() == '\n' || peek() == ';' || peek() == '}';
  }
  // Checks that a statement or a setting may end here.
  void require_end() const;
  // Passes on to the next one, and returns whether there is any.
  bool skip_separators();

  [[noreturn]] void fail(std::string cause) const;
  // "expected WHAT, found ..."
  [[noreturn]] void expected(std::string_view what) const;

 private:
  std::string_view text_;
  std::size_t offset_ = 0;
  bool joins_lines_ = false;
};

}  // namespace tenure::text

#include "tenure/scenario/text/scanner.hpp"

#include <fmt/format.h>

#include <numeric>
#include <utility>
#include <vector>

namespace tenure::text {
namespace {

constexpr auto none = std::string_view::npos;

std::size_t count_edits(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replace = diagonal + (to_lower(letter) == to_lower(to[i - 1]) ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replace, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::string explain(const Fault& fault, std::string_view name, std::string_view typed) {
  const std::size_t offset = typed_offset(typed, fault.offset);
  std::size_t line = 1;
  std::size_t start = typed.starts_with("\uFEFF") ? 3 : 0;
  for (std::size_t i = start; i < offset; ++i) {
    if (typed[i] != '\n' && (typed[i] != '\r' || typed.substr(i).starts_with("\r\n"))) continue;
    ++line;
    start = i + 1;
  }
  const std::string_view rest = typed.substr(start);
  return point_at(name, line, rest.substr(0, rest.find_first_of("\r\n")), offset - start,
                  fault.cause);
}

Nearest nearest(std::string_view word, std::span<const std::string_view> candidates) {
  Nearest best{{}, none};
  for (const std::string_view candidate : candidates) {
    const std::size_t edits = count_edits(word.substr(0, 100), candidate);
    if (edits < best.edits) best = {candidate, edits};
  }
  return best;
}

Scanner Scanner::joining_lines() const {
  Scanner joined = *this;
  joined.joins_lines_ = true;
  joined.advance(0);
  return joined;
}

std::string_view Scanner::peek_name() const {
  return is_digit(peek()) ? "" : prefix_of(rest(), is_name_part);
}

void Scanner::advance(std::size_t bytes) {
  offset_ += bytes;
  while (true) {
    const char next = peek();
    if (next == ' ' || (next == '\n' && joins_lines_ && !at_end())) {
      ++offset_;
    } else if (next == '#' || (next == '/' && rest().starts_with("//"))) {
      offset_ = std::min(text_.find('\n', offset_), text_.size());
    } else if (next == '/' && rest().starts_with("/*")) {
      const std::size_t close = text_.find("*/", offset_ + 2);
      if (close == none) fail("this comment has no closing */");
      offset_ = close + 2;
    } else {
      return;
    }
  }
}

std::string_view Scanner::take(std::size_t bytes) {
  const std::string_view taken = text_.substr(offset_, bytes);
  advance(taken.size());
  return taken;
}

bool Scanner::accept(char symbol) {
  if (at_end() || peek() != symbol) return false;
  advance(1);
  return true;
}

bool Scanner::accept(std::string_view symbols) {
  if (!same_letters(rest().substr(0, symbols.size()), symbols)) return false;
  advance(symbols.size());
  return true;
}

bool Scanner::accept_word(std::string_view word) {
  return to_lower(peek()) == to_lower(word[0]) && peek_name().size() == word.size() && accept(word);
}

void Scanner::require(char symbol) {
  if (!accept(symbol)) expected(fmt::format("'{}'", symbol));
}

void Scanner::require_end() const {
  if (!at_statement_end()) expected("the end of the line");
}

bool Scanner::skip_separators() {
  while (accept('\n') || accept(';')) {
  }
  return !at_end();
}

void Scanner::fail(std::string cause) const { throw Fault{offset_, std::move(cause)}; }

void Scanner::expected(std::string_view what) const {
  if (peek() == '\n') fail(fmt::format("expected {}, found the end of the line", what));
  if (peek() == unreadable) {
    fail("this is a control character, or not UTF-8: remove it, or save the file as UTF-8");
  }
  const std::string_view word = prefix_of(rest(), is_name_part);
  fail(fmt::format("expected {}, found '{}'", what,
                   harmless(word.empty() ? rest().substr(0, 1) : word)));
}

}  // namespace tenure::text

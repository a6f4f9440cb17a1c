#include "tenure/java/listing/tokens.hpp"

#include <fmt/format.h>

#include <charconv>
#include <utility>
#include <vector>

namespace tenure::java {

using text::is_one_of;

bool is_listed(std::string_view word, std::string_view list) {
  while (!list.empty()) {
    const std::string_view next = list.substr(0, list.find(' '));
    if (text::same_letters(word, next)) return true;
    list.remove_prefix(std::min(next.size() + 1, list.size()));
  }
  return false;
}

std::size_t literal_length(std::string_view text) {
  const std::string_view quote = text.substr(0, text.starts_with(R"(""")") ? 3 : 1);
  std::size_t end = quote.size();
  for (; end < text.size() && (text[end] != '\n' || quote.size() == 3); ++end) {
    if (text.substr(end).starts_with(quote)) return end + quote.size();
    if (text[end] == '\\') ++end;
  }
  return std::min(end, text.size());
}

// They are the numbers that count up at the starts of three lines or more.
std::optional<std::string> without_line_numbers(std::string_view plain) {
  std::optional<std::string> blanked;
  std::vector<std::string_view> run;
  std::uint64_t previous = 0;
  for (std::size_t at = 0; (at = plain.find_first_not_of(" \n", at)) < plain.size();
       at = plain.find('\n', at)) {
    const auto is_part = [](char c) { return text::is_digit(c) || is_one_of(c, ".:|"); };
    const std::string_view word = text::prefix_of(plain.substr(at), is_part);
    std::uint64_t number = 0;
    std::from_chars(word.begin(), word.end(), number);
    if (std::exchange(previous, number) + 1 != number) run.clear();
    if (number != 0) run.push_back(word);
    if (run.size() < 3) continue;
    if (!blanked) blanked = plain;
    for (const std::string_view each : std::span(run).last(3))
      blanked->replace(each.data() - plain.data(), each.size(), each.size(), ' ');
  }
  return blanked;
}

void skip_token(Scanner& in) {
  if (in.at_end()) in.fail("the file ends in the middle of this listing");
  const std::string_view rest = in.rest();
  const std::size_t word = text::prefix_of(rest, text::is_name_part).size();
  in.advance(is_one_of(in.peek(), "\"'") ? literal_length(rest) : std::max<std::size_t>(word, 1));
}

std::size_t skip_brackets(Scanner& in) {
  const Scanner at = in;
  for (std::size_t depth = 0; !in.at_end();) {
    const std::size_t offset = in.offset();
    if (is_one_of(in.peek(), "([{")) ++depth;
    if (is_one_of(in.peek(), ")]}")) --depth;
    skip_token(in);
    if (depth == 0) return offset;
  }
  at.fail(fmt::format("this '{}' is never closed", at.peek()));
}

void skip_to(Scanner& in, std::string_view symbols) {
  while (!is_one_of(in.peek(), symbols)) {
    if (is_one_of(in.peek(), "([{")) {
      skip_brackets(in);
    } else {
      skip_token(in);
    }
  }
}

bool skip_modifiers(Scanner& in) {
  bool is_static = false;
  while (true) {
    if (in.accept('@')) {
      accept_type(in);
      if (in.peek() == '(') skip_brackets(in);
      while (in.accept('\n')) {
      }
    } else if (is_listed(in.peek_name(),
                         "public protected private static final abstract volatile transient")) {
      is_static |= is_listed(in.take_name(), "static");
    } else {
      return is_static;
    }
  }
}

std::size_t skip_dimensions(Scanner& in) {
  std::size_t count = 0;
  for (Scanner after = in; after.accept('[') && after.accept(']'); in = after) ++count;
  return count;
}

std::optional<Type> accept_type(Scanner& in) {
  Scanner after = in;
  Type type;
  do {
    type.name = after.take_name();
    if (type.name.empty()) return std::nullopt;
  } while (!after.rest().starts_with("...") && after.accept('.'));
  for (std::size_t depth = after.accept('<') ? 1 : 0; depth > 0; skip_token(after)) {
    if (!is_one_of(after.peek(), "<>,.?[]") && after.peek_name().empty()) return std::nullopt;
    if (after.peek() == '<') ++depth;
    if (after.peek() == '>') --depth;
  }
  type.dimensions = skip_dimensions(after) + (after.accept("...") ? 1 : 0);
  in = after;
  return type;
}

std::optional<Type> accept_declared_type(Scanner& in) {
  Scanner after = in;
  // E-books lose the space in `static final int _1MB`.
  const bool clings = skip_modifiers(after) && after.peek_name().starts_with("int_");
  const std::optional<Type> type = clings ? Type{after.take(3)} : accept_type(after);
  if (!type || type->name == "new" || after.peek_name().empty()) return std::nullopt;
  in = after;
  return type;
}

std::pair<std::string_view, Type> take_declarator(Scanner& in, Type type) {
  return {in.take_name(), {type.name, type.dimensions + skip_dimensions(in)}};
}

text::Fault refusal(const Scanner& at, std::string_view construct, std::string_view way_on) {
  return {at.offset(), fmt::format("Tenure cannot run {}: {}", construct, way_on)};
}

}  // namespace tenure::java

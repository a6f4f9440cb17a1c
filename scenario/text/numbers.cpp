#include "tenure/scenario/text/numbers.hpp"

#include <fmt/format.h>

#include <array>
#include <charconv>
#include <vector>

#include "tenure/scenario/limits.hpp"

namespace tenure::text {
namespace {

// An operator that waits for its right side, or an open parenthesis. '<' stands for <<.
struct Pending {
  Scanner at;
  std::uint64_t left;
};

int strength(char symbol) {
  if (symbol == '*' || symbol == '/') return 3;
  if (symbol == '+' || symbol == '-') return 2;
  return symbol == '<' ? 1 : 0;
}

std::uint64_t multiply(const Scanner& at, std::uint64_t left, std::uint64_t right) {
  if (__builtin_mul_overflow(left, right, &left)) at.fail("this number is too large");
  return left;
}

std::uint64_t apply(const Pending& pending, std::uint64_t right) {
  const auto& [at, left] = pending;
  const char symbol = at.peek();
  if (symbol == '*') return multiply(at, left, right);
  if (symbol == '/') {
    if (right == 0) at.fail("this divides by zero");
    return left / right;
  }
  if (symbol == '+') {
    if (left + right < left) at.fail("this number is too large");
    return left + right;
  }
  if (symbol == '-') {
    if (right > left) at.fail("this number is negative");
    return left - right;
  }
  if (right >= 64) at.fail("this number is too large");
  return multiply(at, left, std::uint64_t{1} << right);
}

std::uint64_t read_operand(Scanner& in, const Constants& constants) {
  if (in.peek_name().empty()) return read_number(in);
  const std::string_view name = in.peek_name();
  const auto constant = constants.find(name);
  std::optional<std::uint64_t> value;
  if (constant != constants.end()) {
    value = constant->second;
  } else if (name[0] == '_') {
    value = parse_number(name.substr(1));
  }
  if (!value) in.fail(fmt::format("expected a number or a constant, found '{}'", harmless(name)));
  in.advance(name.size());
  return *value;
}

}  // namespace

std::optional<std::uint64_t> unit_named(std::string_view name) {
  if (same_letters(name, "b")) return 1;
  if (name.empty()) return std::nullopt;
  const std::size_t power = std::string_view("kmgt").find(to_lower(name[0]));
  const std::string_view tail = name.substr(1);
  if (power > 3 || !(tail.empty() || same_letters(tail, "b") || same_letters(tail, "ib"))) {
    return std::nullopt;
  }
  return kib << (10 * power);
}

std::optional<std::uint64_t> parse_number(std::string_view word) {
  if (word.empty() || !is_digit(word[0])) return std::nullopt;
  std::string digits(word);
  std::erase_if(digits, [](char c) { return c == '_' || c == ' '; });
  const bool hex = digits.starts_with("0x") || digits.starts_with("0X");
  const char* const end = digits.data() + digits.size();
  std::uint64_t value = 0;
  const auto [stop, error] =
      std::from_chars(digits.data() + (hex ? 2 : 0), end, value, hex ? 16 : 10);
  if (error != std::errc{}) return std::nullopt;
  const std::string_view suffix(stop, end);
  if (suffix.empty() || same_letters(suffix, "l")) return value;
  const auto unit = unit_named(suffix);
  if (!unit || __builtin_mul_overflow(value, *unit, &value)) return std::nullopt;
  return value;
}

std::string format_size(std::uint64_t size) {
  constexpr std::array<std::string_view, 4> units{"", "K", "M", "G"};
  std::size_t unit = 0;
  for (; size != 0 && size % kib == 0 && unit + 1 < units.size(); ++unit) size /= kib;
  return std::to_string(size).append(units[unit]);
}

std::uint64_t read_number(Scanner& in) {
  if (in.peek() == '-') in.fail("a number cannot be negative");
  if (!is_digit(in.peek())) in.expected("a number");
  const Scanner at = in;
  const std::string_view word =
      in.take(prefix_of(in.rest(), [](char c) { return is_name_part(c) || c == '.'; }).size());
  const auto value = parse_number(word);
  if (!value) {
    at.fail(fmt::format("'{}' is too large or no whole number: write one such as 4096, 512K or 2M",
                        harmless(word)));
  }
  if (word[0] == '0' && *value >= 8 && std::ranges::all_of(word, is_digit)) {
    at.fail("Java reads a number that starts with 0 as octal: leave the 0 out");
  }
  const auto unit = is_digit(word.back()) ? unit_named(in.peek_name()) : std::nullopt;
  if (!unit) return *value;
  in.take_name();
  return multiply(at, *value, *unit);
}

std::uint64_t read_expression(Scanner& in, const Constants& constants) {
  std::vector<Pending> pending;
  std::size_t depth = 0;
  std::uint64_t value = 0;
  const auto reduce = [&](int weakest) {
    for (; !pending.empty() && strength(pending.back().at.peek()) >= weakest; pending.pop_back())
      value = apply(pending.back(), value);
  };
  while (true) {
    for (; in.peek() == '('; in.advance(1)) {
      if (++depth > max_bracket_depth) {
        in.fail(fmt::format("parentheses nest at most {} deep", max_bracket_depth));
      }
      pending.push_back({in, 0});
    }
    value = read_operand(in, constants);
    for (; depth > 0 && in.accept(')'); --depth) {
      reduce(1);
      pending.pop_back();
    }
    if (strength(in.peek()) == 0) break;
    reduce(strength(in.peek()));
    pending.push_back({in, value});
    if (in.peek() != '<') {
      in.advance(1);
    } else if (!in.accept("<<")) {
      in.expected("'<<'");
    }
  }
  if (depth > 0) in.expected("')'");
  reduce(1);
  return value;
}

std::uint32_t read_at_most(Scanner& in, const Constants& constants, std::uint32_t most,
                           std::string_view what) {
  const Scanner at = in;
  const std::uint64_t value = read_expression(in, constants);
  if (value > most) at.fail(fmt::format("{} is at most {}, not {}", what, most, value));
  return static_cast<std::uint32_t>(value);
}

}  // namespace tenure::text

#include "tenure/java/listing/comment_rows.hpp"

#include <fmt/format.h>

#include <array>
#include <utility>

#include "tenure/java/listing/tokens.hpp"
#include "tenure/scenario/text/numbers.hpp"

namespace tenure::java {
namespace {

using text::Flag;
using text::prefix_of;
constexpr std::size_t max_comment_flags = 1000;
constexpr auto nowhere = std::string_view::npos;

// Whether a flag with its value starts here, past any dash. Prose also names flags without one.
bool is_flag_in_prose(std::string_view rest, char before) {
  const auto take_while = [&](auto holds) {
    const std::string_view taken = prefix_of(rest, holds);
    rest.remove_prefix(taken.size());
    return taken;
  };
  const auto pass = [&](std::string_view symbols) {
    return take_while([&](char c) { return symbols.find(c) != nowhere; });
  };
  const auto is_at_digit = [&] { return !rest.empty() && text::is_digit(rest[0]); };
  const std::string_view word = take_while(text::is_letter);
  if (!is_listed(word, "XX")) {
    if (is_listed(word, "Xint Xmixed Xcomp")) return before == '-';
    if (!is_listed(word, "Xms Xmx Xmn"))
      return before == '-' && word.size() == 3 && word[0] == 'X' && is_at_digit();
    pass(" =:");
    return is_at_digit();
  }
  if (pass(" :").find(':') == nowhere) return false;
  if (!pass("+-").empty() || before == '+') {
    const bool is_apart = !pass(" ").empty();
    const std::string_view name = take_while(text::is_letter);
    return is_apart ? text::is_known_flag(name) : !name.empty();
  }
  take_while([](char c) { return text::is_letter(c) || text::is_digit(c); });
  pass(" :");
  if (is_at_digit()) return true;
  pass(" \n*/");
  if (pass("=").empty()) return false;
  pass(" ");
  return rest.empty() || (text::is_ascii(rest[0]) && rest[0] != '<');
}

// Whether the letters from here to a `=` and a value, or to the end of a switch, spell X or XX and
// a known flag. A line break or a slip may have come between them, and reading it then says so.
bool is_broken_flag(std::string_view rest) {
  constexpr std::size_t reach = 80;
  std::string name;
  bool has_sign = false;
  rest = rest.substr(0, reach);
  for (rest.remove_prefix(rest.starts_with("XX") ? 2 : 1); !rest.empty(); rest.remove_prefix(1)) {
    if (text::is_letter(rest[0])) {
      name += rest[0];
    } else if (text::is_known_flag(name)) {
      return has_sign || (rest.size() > 1 && rest[0] == '=' && text::is_digit(rest[1]));
    } else {
      has_sign |= name.empty() && (rest[0] == '+' || rest[0] == '-');
    }
  }
  return false;
}

bool is_word_part(char c) { return text::is_ascii(c) && text::is_name_part(c); }

// Past the end of a line, and the margin of the next.
std::string_view past_margin(std::string_view rest) {
  return rest.substr(std::min(rest.find_first_not_of(" \n*/"), rest.size()));
}

// The first number in what follows a name, before the sentence or the line ends or a flag starts.
std::string_view number_soon_in(std::string_view rest) {
  constexpr std::size_t reach = 40;
  if (const std::string_view next = past_margin(rest); !next.empty() && text::is_digit(next[0]))
    rest = next;
  for (std::size_t at = 0; at < std::min(reach, rest.size());) {
    const std::string_view word = prefix_of(rest.substr(at), is_word_part);
    if (rest[at] == '\n' || rest[at] == '.' || word.starts_with('X')) break;
    if (text::parse_number(word)) return word;
    at += std::max<std::size_t>(word.size(), 1);
  }
  return {};
}

// Whether what follows a number is more of it: a Chinese unit, or digits alone on the next line.
bool number_goes_on(std::string_view rest) {
  rest.remove_prefix(prefix_of(rest, [](char c) { return c == ' '; }).size());
  constexpr std::array units{"千", "万", "兆", "亿"};
  if (std::ranges::any_of(units, [&](auto unit) { return rest.starts_with(unit); })) return true;
  if (!rest.starts_with('\n')) return false;
  rest = past_margin(rest);
  const std::string_view word = prefix_of(rest, is_word_part);
  const std::size_t next = rest.find_first_not_of(' ', word.size());
  return text::parse_number(word) &&
         (next == nowhere || rest[next] == '\n' || rest.substr(next).starts_with("-X"));
}

class RowReader {
 public:
  RowReader(std::string_view plain, std::string_view class_name)
      : plain_(plain), class_name_(class_name) {}

  Comments read() && {
    std::size_t comment = 0;
    std::size_t line_comment_end = nowhere;
    for (std::size_t at = 0; (at = plain_.find_first_of("/#\"'", at)) != nowhere;) {
      const std::string_view rest = plain_.substr(at);
      const bool block = rest.starts_with("/*");
      if (rest[0] != '#' && !block && !rest.starts_with("//")) {
        at += rest[0] == '/' ? 1 : literal_length(rest);
        continue;
      }
      const std::size_t end =
          at + std::min(block ? rest.find("*/", 2) : rest.find('\n'), rest.size());
      if (rest[0] != '#') {
        const bool goes_on = !block && line_comment_end != nowhere &&
                             plain_.find_first_not_of(' ', line_comment_end + 1) == at;
        if (!goes_on) comment = at;
        line_comment_end = block ? nowhere : end;
        read_comment(comment, at, end);
      }
      at = block ? end + 2 : end;
    }
    std::erase_if(found_.rows, [](const Row& row) { return row.flags.empty(); });
    return std::move(found_);
  }

 private:
  void read_comment(std::size_t comment, std::size_t at, std::size_t end) {
    const std::string_view text = plain_.substr(0, end);
    bool in_row = false;
    bool on_row_line = false;
    for (bool starts_line = true; at < end;) {
      const char c = text[at];
      if (starts_line || !text::is_ascii(c)) command_ = Command::none;
      if (starts_line && text.substr(at).starts_with("flags -")) {  // a setting, switched off
        at = text.find('\n', at);
      } else if (text::to_lower(c) == 'x' && is_at_flag(text, at, in_row)) {
        if (!std::exchange(in_row, true)) found_.rows.push_back({comment, {}});
        at = read_flag(text, at);
        starts_line = false;
        on_row_line = true;
      } else {
        if (!is_word_part(text[at - 1])) note_word(text, at);
        on_row_line &= c != '\n';
        if (on_row_line && (text::is_letter(c) || !text::is_ascii(c)))
          found_.rows.back().ends_in_prose = true;
        in_row &= c == ' ' || c == '-';
        starts_line = c == '\n' || (starts_line && (c == ' ' || c == '/' || c == '*'));
        ++at;
      }
    }
  }

  // A word that is part of no flag.
  void note_word(std::string_view text, std::size_t at) {
    const std::string_view word = prefix_of(text.substr(at), is_word_part);
    if (word.empty()) return;
    if (word == "java" && text[at - 1] != '.' && text.substr(at).starts_with("java ")) {
      command_ = Command::options;
    } else if (word == class_name_ && command_ == Command::options && text[at - 1] != '/' &&
               text[at - 1] != '=' && text[at - 1] != ':') {
      command_ = Command::arguments;
    }
    const bool is_size = is_listed(word, "Xms Xmx Xmn") && text[at - 1] == '-';
    const std::string_view value = number_soon_in(text.substr(at + word.size()));
    if (value.empty() || !(is_size || text::is_known_flag(word))) return;
    count_one(Scanner(text, at));
    found_.mentions.push_back({at, is_size ? text.substr(at - 1, word.size() + 1) : word, value});
  }

  void count_one(const Scanner& at) {
    if (++count_ > max_comment_flags)
      at.fail(fmt::format("comments hold at most {} flags", max_comment_flags));
  }

  // Right beside another flag, one with no value is no prose.
  static bool is_at_flag(std::string_view text, std::size_t at, bool in_row) {
    const std::string_view rest = text.substr(at);
    const char before = text[at - 1];
    if (text::is_letter(before)) return false;
    return is_flag_in_prose(rest, before) ||
           (before == '-' && (is_broken_flag(rest) || (in_row && rest.starts_with("XX"))));
  }

  // Returns where it ends. Prose in another script may cling to it.
  std::size_t read_flag(std::string_view text, std::size_t at) {
    if (text[at - 1] == '-' || text[at - 1] == '+') --at;
    std::size_t end = at;
    while (end < text.size() && text::is_ascii(text[end]) && text[end] != '\n' &&
           !text.substr(end).starts_with("/*")) {
      ++end;
    }
    Scanner in(text.substr(0, end), at);
    count_one(in);
    if (command_ == Command::arguments) in.fail(text::after_main_class);
    std::vector<Flag>& flags = found_.rows.back().flags;
    const std::size_t known = flags.size();
    read_option(in, flags);
    const bool is_cut =
        flags.size() > known && flags.back().sign == 0 && flags.back().value.empty();
    if (is_cut && !is_listed(flags.back().name, "-Xint -Xmixed")) {
      in.expected("'=' and a value on the same line, or a + or - before the name");
    }
    if (flags.size() > known) require_whole(text, flags.back());
    return in.offset();
  }

  static void require_whole(std::string_view text, const Flag& flag) {
    if (flag.value.empty() || !text::is_digit(flag.value.back())) return;
    if (number_goes_on({flag.value.end(), text.end()}))
      flag.fail("a flag's value is one number on one line, such as 3145728 or 3M");
  }

  std::string_view plain_;
  std::string_view class_name_;
  Comments found_;
  enum class Command : std::uint8_t { none, options, arguments };
  Command command_ = Command::none;  // how far the line has got in a `java` command
  std::size_t count_ = 0;
};

}  // namespace

Comments read_comments(std::string_view plain, std::string_view class_name) {
  return RowReader(plain, class_name).read();
}

}  // namespace tenure::java

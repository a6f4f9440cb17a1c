#include "tenure/java/listing/comment_flags.hpp"

#include <fmt/format.h>

#include <regex>

#include "tenure/scenario/text/flag_values.hpp"
#include "tenure/scenario/text/flags.hpp"

namespace tenure::java {
namespace {

using text::Flag;
using Flags = std::vector<Flag>;
using Match = std::match_results<std::string_view::iterator>;

constexpr std::size_t max_comment_flags = 1000;
constexpr std::size_t reach = 80;  // of a pattern, which is enough for any flag and its value

// Prose also names flags, but with no value and no sign.
constexpr const char* flag_start =
    R"([-+]?XX *: *([-+] *[a-z]|\w+( *= *[\w/."'-]|[ :]+\d))|\+XX:|-?Xm[snx][ =:]*\d|)"
    R"(-X([a-z]{2}\d|int\b|mixed|comp))";
// A Chinese unit, another choice, or more digits alone on the next line.
constexpr const char* rest_of_number =
    R"( *(千|万|兆|亿|(或|或者|or|/) *\d|\n[ */]*\d+ *(\n|-X|$)))";
// What follows a flag's name in prose, up to the end of the sentence or the next flag.
constexpr const char* number_soon = R"([ \n*/=]*[^\n.X\d]{0,40}\b(\d+[kmg]?b?)\b)";

template <const char* const& pattern>
Match match_start(std::string_view text) {
  static const std::regex compiled(pattern, std::regex::icase);
  Match match;
  text = text.substr(0, reach);
  std::regex_search(text.begin(), text.end(), match, compiled,
                    std::regex_constants::match_continuous);
  return match;
}

// Flags that stand side by side on one line. Only within a row does the last value win.
struct Row {
  std::size_t comment;  // where it starts
  Flags flags = {};
  bool ends_in_prose = false;
};

// A known flag's name, however slips and line breaks have cut it up, with what may be its value.
std::optional<Flag> mention_at(std::string_view text, std::size_t at) {
  std::string name = text[at] == 'X' && text.substr(at).starts_with("Xm") ? "-" : "";
  char sign = 0;
  for (std::size_t end = at; end < std::min(text.size(), at + reach); ++end) {
    if (!text::is_letter(text[end])) {
      if (name.empty() && text::is_one_of(text[end], "+-")) sign = text[end];
      continue;
    }
    if (!name.empty() || text[end] != 'X') name += text[end];
    const std::string_view known = text::known_flag(name);
    if (known.empty()) continue;
    if (sign != 0) return Flag{at, known, {}, sign};
    if (const Match number = match_start<number_soon>(text.substr(end + 1)); !number.empty())
      return Flag{at, known, {number[1].first, number[1].second}};
  }
  return std::nullopt;
}

// `text` ends with the comment.
void read_comment(std::string_view text, const std::size_t start, std::string_view main_class,
                  std::vector<Row>& rows, Flags& mentions) {
  bool in_row = false;
  for (std::size_t at = start + 2, line = at; at < text.size();) {
    const std::string_view rest = text.substr(at);
    const bool starts_word = !text::is_letter(text[at - 1]) && text::is_ascii(rest[0]);
    const bool is_flag = (in_row && rest.starts_with("-XX")) ||
                         ((starts_word || in_row) && text::is_one_of(rest[0], "-+xX") &&
                          !match_start<flag_start>(rest).empty());
    if (rest.starts_with("flags -")) {  // a setting, switched off
      at = text.find('\n', at);
    } else if (is_flag) {
      const auto is_plain = [](char c) { return text::is_ascii(c) && c != '\n'; };
      Scanner in(text.substr(0, at + text::prefix_of(rest, is_plain).size()), at);
      const std::string_view before = text.substr(line, at - line);
      if (before.find(fmt::format(" {} ", main_class), before.find("java ")) < before.size())
        in.fail(text::after_main_class);
      if (!std::exchange(in_row, true)) rows.push_back({start});
      Flags& flags = rows.back().flags;
      read_option(in, flags);
      if (!flags.empty() && flags.back().name[0] != '-' && flags.back().sign == 0 &&
          flags.back().value.empty())
        in.expected("'=' and a value on the same line, or a + or - before the name");
      at = in.offset();
      if (text::is_digit(text[at - 1]) && !match_start<rest_of_number>(text.substr(at)).empty())
        in.fail("a flag's value is one number on one line, such as 3145728 or 3M");
    } else {
      if (starts_word && rest[0] >= 'A' && rest[0] <= 'Z') {
        if (const auto mention = mention_at(text, at)) mentions.push_back(*mention);
      }
      if (in_row) rows.back().ends_in_prose = !text::is_one_of(rest[0], " \n-*");
      in_row &= text::is_one_of(rest[0], " -");
      if (text[at++] == '\n') line = at;
    }
    if (rows.size() + mentions.size() > max_comment_flags)
      throw text::Fault{start, fmt::format("comments hold at most {} flags", max_comment_flags)};
  }
}

// `//` lines that follow each other are one comment.
std::size_t end_of_comment(std::string_view plain, std::size_t at) {
  if (plain.substr(at).starts_with("/*")) return std::min(plain.find("*/", at + 2), plain.size());
  while (true) {
    const std::size_t end = std::min(plain.find('\n', at), plain.size());
    const std::size_t next = std::min(plain.find_first_not_of(' ', end + 1), plain.size());
    if (plain[at] == '#' || !plain.substr(next).starts_with("//")) return end;
    at = next;
  }
}

}  // namespace

Flags comment_flags(std::string_view plain, const text::SettingsReader& head,
                    const Interpreter& java) {
  std::vector<Row> rows;
  Flags mentions;
  for (std::size_t at = 0; (at = plain.find_first_of("/#\"'", at)) < plain.size();) {
    const std::string_view rest = plain.substr(at);
    if (rest[0] != '#' && !rest.starts_with("/*") && !rest.starts_with("//")) {
      at += rest[0] == '/' ? 1 : literal_length(rest);
      continue;
    }
    const std::size_t end = end_of_comment(plain, at);
    if (rest[0] != '#' && !java.is_idle(at))
      read_comment(plain.substr(0, end), at, java.main_class, rows, mentions);
    at = end + (rest.starts_with("/*") ? 2 : 0);
  }
  std::erase_if(rows, [](const Row& row) { return row.flags.empty(); });
  if (rows.empty() && !java.listing) return {};

  const auto gather = [&](auto is_wanted, Flags flags = {}) {
    for (const Row& row : rows) {
      if (is_wanted(row)) flags.insert(flags.end(), row.flags.begin(), row.flags.end());
    }
    return flags;
  };
  const auto effect_of = [&](const Flags& flags) {
    text::SettingsReader with = head;
    with.flags = flags;
    const Settings settings = with.finish();
    const bool is_other = settings.policy != head.settings.policy;
    return format_flags(settings) + (is_other ? " under " + to_string(settings.policy) : "");
  };
  // A comment that sizes the heap is a whole command line, and takes no flags from another such.
  std::set<std::size_t> whole;
  for (const Row& row : rows) {
    if (!row.ends_in_prose && find_flag(row.flags, {"-Xmx", "MaxHeapSize"}) != nullptr)
      whole.insert(row.comment);
  }
  Flags all = gather([](const Row&) { return true; });
  const std::string effect = effect_of(all);
  for (const Row& row : rows) {
    const Flags beside = gather([&](const Row& other) {
      return other.comment == row.comment || !whole.contains(row.comment) ||
             !whole.contains(other.comment);
    });
    const std::string own = effect_of(gather([&](auto& other) { return &other == &row; }, beside));
    if (own == effect) continue;
    row.flags[0].fail(fmt::format(
        "the flags in comments disagree: these give `{}`, and with the others it is `{}`. Keep one "
        "set, or put the flags on a line of their own, outside a comment",
        own, effect));
  }
  for (const Flag& mention : mentions) {
    Flags more = all;
    more.push_back(mention);
    try {
      if (find_flag(all, {mention.name}) != nullptr || effect_of(more) == effect) continue;
    } catch (const text::Fault&) {
      if (mention.sign == 0) continue;  // so the number is no value of it
    }
    mention.fail(fmt::format(
        "this may mean {}: if so, write it that way; if not, put the run's flags on a line of "
        "their own, outside a comment",
        text::spelling(mention)));
  }
  return all;
}

}  // namespace tenure::java

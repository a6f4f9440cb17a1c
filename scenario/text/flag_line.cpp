#include "tenure/scenario/text/flag_line.hpp"

#include <fmt/format.h>

#include <array>

#include "tenure/scenario/text/numbers.hpp"

namespace tenure::text {
namespace {

using namespace std::string_view_literals;

constexpr std::array size_options{"-Xms"sv, "-Xmx"sv, "-Xmn"sv, "-Xss"sv};
// Options with no effect: whole words, those that any text may follow, and those with an argument.
constexpr auto idle_words = std::to_array<std::string_view>({
    "-server",
    "-client",
    "-Xbatch",
    "-Xrs",
    "-Xlog",
    "-ea",
    "-da",
    "-esa",
    "-dsa",
    "-d64",
    "-showversion",
    "-version",
    "-Xnoclassgc",
    "-noverify",
    "-Xdebug",
    "-Xdiag",
    "-XshowSettings",
    "-enableassertions",
    "-disableassertions",
    "--enable-preview",
    "--show-version",
});
constexpr auto idle_prefixes = std::to_array<std::string_view>({
    "-Xlog:",
    "-Xloggc:",
    "-Xshare:",
    "-Xverify:",
    "-Xcheck:",
    "-ea:",
    "-da:",
    "-D",
    "-agentlib:",
    "-javaagent:",
    "-XshowSettings:",
    "-Xrunjdwp:",
    "--add-opens=",
    "--add-exports=",
    "--add-modules=",
    "--class-path=",
    "--module-path=",
    "--enable-native-access=",
});
constexpr std::array idle_with_argument{"-cp"sv,           "-classpath"sv,    "--class-path"sv,
                                        "--module-path"sv, "--add-modules"sv, "--add-opens"sv,
                                        "--add-exports"sv};
constexpr std::array verbose_topics{"gc"sv, "class"sv, "jni"sv, "module"sv};

bool begins(std::string_view text, std::string_view prefix) {
  return same_letters(text.substr(0, prefix.size()), prefix);
}

bool is_among(std::string_view word, std::span<const std::string_view> words) {
  return std::ranges::any_of(words, [&](auto other) { return same_letters(word, other); });
}

// Whether this is a flag that may matter, but for its dash.
bool is_flag_body(std::string_view text) {
  if (begins(text, "XX:")) return true;
  if (!begins(text, "Xms") && !begins(text, "Xmx") && !begins(text, "Xmn")) return false;
  return text.size() == 3 || is_digit(text[3]) || is_one_of(text[3], " =:");
}

// Free text. It stops at a flag that was pasted onto its end. In what may be a Windows list of
// paths, a semicolon stops it only before a space.
std::string_view take_text(Scanner& in, bool paths = false) {
  const std::string_view rest = in.rest();
  std::size_t end = 0;
  for (; end < rest.size() && !is_one_of(rest[end], " (#\n"); ++end) {
    const std::string_view tail = rest.substr(end + 1);
    if (is_one_of(rest[end], "-+") && is_flag_body(tail)) break;
    if (rest[end] == ';' && (!paths || tail.starts_with(' '))) break;
    if (!is_one_of(rest[end], "\"'") || (end > 0 && !is_one_of(rest[end - 1], "=:"))) continue;
    const std::size_t close = tail.find_first_of(std::string{rest[end], '\n'});
    if (close < tail.size() && tail[close] != '\n') end += close + 1;
  }
  return in.take(end);
}

// A value. What clings to it stays on it, so that "8.5" and "1,024" are not taken for 8 and 1.
std::string_view take_value(Scanner& in) {
  while (in.accept('"') || in.accept('\'')) {
  }
  const std::string_view rest = in.rest();
  std::size_t end = 0;
  for (; end < rest.size(); ++end) {
    const bool digit_follows = end + 1 < rest.size() && is_digit(rest[end + 1]);
    if (!is_name_part(rest[end]) && !(is_one_of(rest[end], ".,-") && digit_follows)) break;
  }
  if (end > 0 && is_digit(rest[end - 1]) && rest.substr(end).starts_with(' ')) {
    Scanner after = in;
    after.advance(end);
    const std::string_view word = after.peek_name();  // "20 MB"
    if (unit_named(word)) end = after.offset() - in.offset() + word.size();
  }
  const std::string_view value = in.take(end);
  Scanner after = in;
  const bool multiplies = after.accept('*') && is_digit(after.peek());
  const bool has_groups =
      end > 0 && is_digit(value.back()) && prefix_of(in.rest(), is_digit).size() == 3;
  if (multiplies || has_groups) in.fail("a flag's value is one number, such as 3145728 or 3M");
  return value;
}

Flag read_xx_flag(Scanner& in, std::size_t offset) {
  Flag flag{offset};
  in.require(':');
  if (is_one_of(in.peek(), "+-")) flag.sign = in.take(1)[0];
  flag.name = in.take_name();
  if (flag.name.empty()) in.expected("the name of a flag");
  if (!in.accept('=')) return flag;
  const bool is_text = flag.name.ends_with("Path") || flag.name.ends_with("File") ||
                       flag.name.starts_with("On") || flag.name == "CompileCommand";
  flag.value = is_text ? take_text(in) : take_value(in);
  if (flag.value.empty()) in.expected(fmt::format("a value for {}", harmless(flag.name)));
  return flag;
}

void skip_idle_option(Scanner& in) {
  const std::string_view rest = in.rest();
  if (std::ranges::any_of(idle_prefixes, [&](auto prefix) { return begins(rest, prefix); })) {
    take_text(in, true);
    return;
  }
  Scanner letters(prefix_of(rest, [](char c) { return is_name_part(c) || c == '-'; }));
  const std::string_view word = take_text(letters);
  if (is_among(word, idle_words)) return in.advance(word.size());
  if (is_among(word, idle_with_argument)) {
    in.advance(word.size());
    if (in.peek() != '-') take_text(in, true);
    return;
  }
  std::vector<std::string_view> known(size_options.begin(), size_options.end());
  known.insert(known.end(), idle_words.begin(), idle_words.end());
  known.insert(known.end(), {"-verbose:gc", "-Xloggc:", "-XX:"});
  const std::string_view stem = word.substr(0, word.find_first_of("0123456789"));
  in.fail(fmt::format("unknown flag '{}': the nearest known one is {}", harmless(word),
                      nearest(begins(rest, "-X:") ? "-XX:" : stem, known).word));
}

void skip_remark(Scanner& in) {
  const std::string_view rest = in.rest();
  if (rest.substr(1).starts_with('-') && is_flag_body(rest.substr(2))) {
    in.fail("a flag in brackets would be ignored: take the brackets away");
  }
  std::size_t end = 0;
  for (std::size_t depth = 0; end == 0 || depth > 0; ++end) {
    if (end == rest.size() || rest[end] == '\n') in.fail("this remark has no closing bracket");
    if (is_one_of(rest[end], "([")) ++depth;
    if (is_one_of(rest[end], ")]")) --depth;
  }
  in.advance(end);
}

// "VM options:" or "JAVA_OPTS=", when a flag follows.
bool skip_label(Scanner& in) {
  Scanner after = in;
  while (!is_flag_body(after.rest()) && !after.take_name().empty()) {
  }
  if (!after.accept(':') && !after.accept('=')) return false;
  if (!after.accept('"')) after.accept('\'');
  if (!after.rest().starts_with('-') || after.rest().size() < 2 || !is_letter(after.rest()[1])) {
    return false;
  }
  in = after;
  return true;
}

// `java`, or a path to it, after a shell's prompt or none.
bool skip_launcher(Scanner& in) {
  Scanner after = in;
  if (!after.accept("$ ")) after.accept('>');
  if (after.peek() == '-') return false;
  std::string_view word = take_text(after);
  // Neither `java = null` nor `a=null;//java` is a command line.
  if (is_one_of(after.peek(), "=[") || word.find('=') < word.size()) return false;
  if (word.find("//") < word.size()) return false;
  if (word.ends_with('"')) word.remove_suffix(1);
  word.remove_prefix(word.find_last_of("/\\\"") + 1);
  if (!is_among(word, std::array{"java"sv, "java.exe"sv, "javaw.exe"sv})) return false;
  in = after;
  return true;
}

// A backslash, or the ^ and ` of Windows shells, at the end of a line.
bool skip_line_break(Scanner& in) {
  if (!is_one_of(in.peek(), "\\^`")) return false;
  Scanner after = in;
  after.advance(1);
  if (after.peek() != '\n') return false;
  after.accept('\n');
  in = after;
  return true;
}

void refuse_misspelt_flag(Scanner in) {
  const Scanner at = in;
  const bool plus = in.accept('+');
  if (!is_flag_body(in.rest())) return;
  const std::string_view text = take_text(in);
  if (plus && begins(text, "XX:") && text.find_first_of("+-=") == std::string_view::npos) {
    at.fail(fmt::format("the right spelling is -XX:+{}", harmless(text.substr(3))));
  }
  at.fail(fmt::format("the right spelling is -{}", harmless(text)));
}

}  // namespace

void read_option(Scanner& in, std::vector<Flag>& flags) {
  if (in.peek() == '+') refuse_misspelt_flag(in);
  const std::size_t offset = in.offset();
  Scanner body = in;
  while (body.accept('-')) {
  }
  if (body.accept("XX")) {
    flags.push_back(read_xx_flag(body, offset));
    in = body;
    return;
  }
  for (const std::string_view option : size_options) {
    if (!body.accept(option.substr(1))) continue;
    if (!body.accept('=')) body.accept(':');
    flags.push_back({offset, option, take_value(body)});
    in = body;
    return;
  }
  for (const std::string_view mode : {"-Xint", "-Xmixed"}) {
    if (!body.accept_word(mode.substr(1))) continue;
    flags.push_back({offset, mode});
    in = body;
    return;
  }
  if (body.accept_word("Xcomp")) {
    in.fail(
        "-Xcomp is outside the model: compiled code frees an object after its last use. It can "
        "only tell you about a different run, with -Xint in its place");
  }
  if (!body.accept_word("verbose")) return skip_idle_option(in);
  if (body.accept(':')) {
    if (!is_among(body.peek_name(), verbose_topics)) body.expected("gc, class, jni or module");
    body.take_name();
  }
  in = body;
}

const Flag* find_flag(const std::vector<Flag>& flags,
                      std::initializer_list<std::string_view> names) {
  const auto found = std::find_if(flags.rbegin(), flags.rend(),
                                  [&](const Flag& flag) { return is_among(flag.name, names); });
  return found == flags.rend() ? nullptr : &*found;
}

bool looks_like_flags(const Scanner& in) {
  Scanner copy = in;
  return in.peek() == '-' || begins(in.rest(), "+XX:") || skip_label(copy) || skip_launcher(copy);
}

void read_flag_line(Scanner& in, std::vector<Flag>& flags) {
  skip_label(in);
  const bool command = skip_launcher(in);
  bool after_main = false;
  while (in.peek() != '\n' && in.peek() != ';') {
    if (skip_line_break(in)) continue;
    refuse_misspelt_flag(in);
    if (is_one_of(in.peek(), "\"'`,.")) {
      in.advance(1);
    } else if (is_one_of(in.peek(), "([")) {
      skip_remark(in);
    } else if (in.peek() == '-' && after_main) {
      if (is_flag_body(in.rest().substr(1))) in.fail(after_main_class);
      take_text(in);
    } else if (in.peek() == '-') {
      if (!in.accept("-jar ")) read_option(in, flags);
    } else if (command && !is_one_of(in.peek(), "@$%")) {
      take_text(in);
      after_main = true;
    } else {
      in.expected("a flag such as -Xmx20M (a remark goes in brackets, or after a #)");
    }
  }
}

}  // namespace tenure::text

#include "language.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <fstream>

namespace tenure::driver {
namespace {

constexpr std::string_view export_mark = " @export";
constexpr std::size_t nowhere = std::string::npos;

// It is `nowhere` for a blank line.
std::size_t indent_of(std::string_view line) { return line.find_first_not_of(" \t"); }

bool is_word_part(char each) {
  return std::isalnum(static_cast<unsigned char>(each)) != 0 || each == '_';
}

bool is_whole_word(std::string_view text, std::size_t at, std::size_t length) {
  return (at == 0 || !is_word_part(text[at - 1])) &&
         (at + length == text.size() || !is_word_part(text[at + length]));
}

// A letter is no operand as a member's name, or as the prefix of a string.
Code with_operands(std::string_view body, const Language::Operands& operands) {
  Code code;
  for (std::size_t at = 0; at < body.size(); ++at) {
    const auto operand = operands.find(body[at]);
    const std::string_view before = body.substr(0, at);
    const std::string_view after = body.substr(at + 1);
    const bool is_member = before.ends_with('.') && !before.ends_with("..");
    if (operand != operands.end() && is_whole_word(body, at, 1) && !is_member &&
        !before.ends_with('\\') && !after.starts_with('"') && !after.starts_with('\'')) {
      code += operand->second;
    } else {
      code += body[at];
    }
  }
  return code;
}

// The last line that the mark on this one covers.
std::size_t end_of_marked(const std::vector<std::string>& lines, std::size_t first) {
  const std::size_t indent = indent_of(lines[first]);
  std::size_t last = first;
  for (std::size_t next = first + 1; next < lines.size() && indent_of(lines[next]) > indent;
       ++next) {
    if (indent_of(lines[next]) != nowhere) last = next;
  }
  const bool is_closed = last != first && last + 1 < lines.size() &&
                         indent_of(lines[last + 1]) == indent &&
                         lines[last + 1].find_first_of(" ([{.=", indent) == nowhere;
  return is_closed ? last + 1 : last;
}

// Without the mark, and the word before it that opens the comment.
std::string_view unmarked(std::string_view line) {
  if (line.find(export_mark) == nowhere) return line;
  line = line.substr(0, line.find(export_mark));
  line = line.substr(0, line.rfind(' ') + 1);
  return line.substr(0, line.find_last_not_of(' ') + 1);
}

bool is_wanted(std::string_view line, std::string_view program) {
  const std::size_t mark = line.find(export_mark);
  if (mark == nowhere) return true;
  std::vector<std::string_view> names = split(line.substr(mark + export_mark.size()), ' ');
  std::erase_if(names,
                [](std::string_view name) { return !std::ranges::any_of(name, is_word_part); });
  return names.empty() ||
         std::ranges::any_of(names, [&](std::string_view name) { return mentions(program, name); });
}

// Leaves out the marked lines that the program has no use for. One that it keeps may need others.
std::string what_is_needed(const std::vector<std::string>& lines) {
  std::string program;
  for (std::string before = "-"; program != before;) {
    before = std::exchange(program, "");
    for (std::size_t at = 0; at < lines.size(); ++at) {
      if (!is_wanted(lines[at], before)) {
        at = end_of_marked(lines, at);
      } else if (indent_of(lines[at]) != nowhere || !program.ends_with("\n\n")) {
        (program += unmarked(lines[at])) += '\n';
      }
    }
  }
  return program;
}

}  // namespace

bool mentions(std::string_view text, std::string_view name) {
  for (std::size_t at = text.find(name); at != nowhere; at = text.find(name, at + 1)) {
    if (is_whole_word(text, at, name.size())) return true;
  }
  return false;
}

Code joined(std::initializer_list<Code> parts) {
  Code all;
  for (const Code& part : parts) all += (all.empty() || part.empty() ? "" : "\n") + part;
  return all;
}

Code enclosed(const Code& expression) {
  int depth = 0;
  for (const char each : expression) {
    depth += each == '(' || each == '[' ? 1 : each == ')' || each == ']' ? -1 : 0;
    if (depth == 0 && std::isspace(static_cast<unsigned char>(each)) != 0)
      return '(' + expression + ')';
  }
  return expression;
}

Language::Language(const std::filesystem::path& driver, const Declarations& declarations)
    : declarations_(declarations) {
  std::ifstream file(driver);
  for (std::string line; std::getline(file, line);)
    source_.push_back(line.substr(0, line.find_last_not_of(" \t\r") + 1));
  if (source_.at(0).starts_with("\xEF\xBB\xBF")) source_[0].erase(0, 3);
}

// The next run of lines that are indented more than that one, moved to the left.
std::vector<std::string> Language::lines_under(std::size_t at) const {
  const std::size_t outer = indent_of(source_[at]);
  while (at < source_.size() && indent_of(source_[at]) == outer) ++at;
  std::vector<std::string> lines;
  const std::size_t inner = at < source_.size() ? indent_of(source_[at]) : nowhere;
  for (; inner != nowhere && at < source_.size() && indent_of(source_[at]) > outer; ++at) {
    if (!source_[at].empty())
      lines.push_back(source_[at].substr(std::min(inner, indent_of(source_[at]))));
  }
  return lines;
}

// The least indented of the lines that could be the one that declares it.
std::vector<std::size_t> Language::places_of(const Declaration& function) const {
  std::string start = '"' + function.kind + (function.name.empty() ? "" : ' ' + function.name);
  if (function.kind == "knob" && !is_range(function)) start += ' ' + function.words[0];
  const bool has_more = start.size() <= function.text.size();
  std::vector<std::size_t> places;
  for (std::size_t at = 0; at < source_.size(); ++at) {
    const bool fits = source_[at].find(start + '"') != nowhere ||
                      (has_more && source_[at].find(start + ' ') != nowhere);
    if (!fits || lines_under(at).empty()) continue;
    const std::size_t least = places.empty() ? nowhere : indent_of(source_[places[0]]);
    if (indent_of(source_[at]) < least) places.clear();
    if (indent_of(source_[at]) <= least) places.push_back(at);
  }
  return places;
}

Code Language::body(const Declaration& function, const Operands& operands) const {
  const std::vector<std::size_t> places = places_of(function);
  if (places.empty())
    function.refuse("no string in its source starts so and has indented lines under it");
  if (places.size() > 1) {
    function.refuse(fmt::format("lines {} and {} of its source could each be that declaration",
                                places[0] + 1, places[1] + 1));
  }
  Code code = fmt::to_string(fmt::join(lines_under(places[0]), "\n"));
  if (constexpr std::string_view word = "return "; code.starts_with(word))
    code.erase(0, word.size());
  if (code.ends_with(';')) code.pop_back();
  return with_operands(code, operands);
}

Code Language::body(std::string_view kind, const Operands& operands, std::string_view name) const {
  if (const Declaration* function = declarations_.find(kind, name))
    return body(*function, operands);
  throw Unusable(fmt::format("it does not declare `{}`", kind));
}

Code Language::syntax(std::string_view name, const std::map<std::string_view, Code>& holes) const {
  static const std::map<std::string_view, std::string> defaults{
      {"program", "<body>"}, {"read", "<x>"}, {"statement", "<v>"}, {"discard", "<v>"}};
  const Declaration* const declared = declarations_.find("syntax", name);
  if (declared == nullptr && !defaults.contains(name))
    throw Unusable(fmt::format("it does not declare `syntax {}`", name));
  const std::string text = declared != nullptr ? declared->rest() : defaults.at(name);

  Code code;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t end = text[at] == '<' ? text.find('>', at) : nowhere;
    const auto hole = end != nowhere ? holes.find(text.substr(at + 1, end - at - 1)) : holes.end();
    if (hole == holes.end()) {
      const bool is_break = text.compare(at, 2, "\\n") == 0;
      code += is_break ? '\n' : text[at];
      at += is_break ? 1 : 0;
      continue;
    }
    const std::string line = code.substr(code.rfind('\n') + 1);
    const std::string indent = line.substr(0, indent_of(line));
    for (const char each : hole->second) code += each == '\n' ? '\n' + indent : Code(1, each);
    if (hole->second.empty() && line == indent) code.erase(code.find_last_not_of(" \t\n") + 1);
    at = end;
  }
  return code;
}

Code Language::comment(std::string text) const {
  constexpr std::string_view harmless = " .,:=#+-[]()";
  std::erase_if(text,
                [&](char each) { return !is_word_part(each) && harmless.find(each) == nowhere; });
  return syntax("comment", {{"text", text}});
}

bool Language::uses(std::string_view name) const {
  const auto has_it = [&](std::string_view line) { return mentions(line, name); };
  const bool is_operand = name.size() == 1 && std::string_view("ovkijnbfw").find(name) != nowhere;
  for (const std::string& line : source_) {
    if (const std::size_t mark = line.find(export_mark);
        mark != nowhere && has_it(line.substr(mark)))
      return true;
  }
  for (const Declaration& each : declarations_.all()) {
    if (is_operand || each.kind == "look" || each.kind == "syntax") continue;
    for (const std::size_t place : places_of(each)) {
      if (std::ranges::any_of(lines_under(place), has_it)) return true;
    }
  }
  return false;
}

std::string Language::whole(const Code& heading, const Code& rest) const {
  std::vector<std::string> lines;
  for (std::size_t at = 1; at < source_.size(); ++at) {
    if (indent_of(source_[at]) != 0 || source_[at].find(export_mark) == nowhere) continue;
    const std::size_t last = end_of_marked(source_, at);
    if (source_[at - 1].empty()) lines.emplace_back();
    lines.insert(lines.end(), &source_[at], &source_[last] + 1);
    at = last;
  }
  lines.emplace_back();
  for (const std::string_view line : split(rest, '\n')) lines.emplace_back(line);
  std::string program = what_is_needed(lines);
  program.erase(0, program.find_first_not_of('\n'));
  return fmt::format("{}\n{}\n\n{}", source_[0], heading, program);
}

}  // namespace tenure::driver

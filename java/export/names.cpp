#include "tenure/java/export/names.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tenure/scenario/input_error.hpp"
#include "tenure/scenario/text/characters.hpp"

namespace tenure::java {
namespace {

// A class file has 65,535 constants, and a name takes up to four.
constexpr std::size_t max_names = 16'000;
constexpr std::size_t longest_name = 100;

constexpr std::string_view keywords =
    " _ abstract assert boolean break byte case catch char class const continue default do double "
    "else enum extends false final finally float for goto if implements import instanceof int "
    "interface long native new null package private protected public return short static strictfp "
    "super switch synchronized this throw throws transient true try void volatile while "
    "permits record sealed var yield ";
// What the program itself uses, besides names that start with `round` or `Refs`.
constexpr std::string_view own_names =
    " K M Object OutOfMemoryError Runtime String System args dropped error missing outOfMemory "
    "padding "
    "runtime ";

bool is_plain(char c) { return text::is_letter(c) || text::is_digit(c) || c == '_'; }

bool is_free(const std::string& name) {
  const auto among = [&](std::string_view words) {
    return words.find(' ' + name + ' ') != std::string_view::npos;
  };
  return !name.empty() && name.size() <= longest_name && !text::is_digit(name.front()) &&
         std::ranges::all_of(name, is_plain) && !among(keywords) && !among(own_names) &&
         !name.starts_with("round") && !name.starts_with("Refs");
}

}  // namespace

std::string comment_text(std::string_view text) {
  std::string plain(text);
  std::ranges::replace_if(
      plain, [](char c) { return c < ' ' || c > '~' || c == '\\'; }, '?');
  return plain;
}

std::string main_class_name(const std::string& file_stem) {
  return is_free(file_stem) ? file_stem : "Scenario";
}

std::string Names::counted(std::string name) {
  if (used_.insert(name).second && used_.size() > max_names) {
    throw InputError(fmt::format(
        "this needs over {} different names and numbers, which is more than a Java class holds",
        max_names));
  }
  return name;
}

std::string Names::variable(Variable variable) {
  if (variable == no_variable) return "null";
  if (is_free(variables_[variable])) return counted(variables_[variable]);
  std::string stem = variables_[variable].substr(0, longest_name);
  std::erase_if(stem, [](char c) { return !text::is_letter(c); });
  return counted(fmt::format("{}${}", stem, raw(variable)));
}

std::string Names::number(std::uint64_t number) {
  if (number >= 2 * gib) return counted(fmt::format("{}L", number));
  if (number != 0 && number % mib == 0) return counted(fmt::format("{} * M", number / mib));
  if (number != 0 && number % kib == 0) return counted(fmt::format("{} * K", number / kib));
  const bool fits_an_instruction = number < 32 * kib;
  return fits_an_instruction ? std::to_string(number) : counted(std::to_string(number));
}

std::string Names::type(Shape shape) {
  if (shape.kind != Kind::instance) return shape.kind == Kind::ref_array ? "Object[]" : "byte[]";
  return counted(fmt::format("Refs{}Bytes{}", shape.refs, shape.bytes));
}

std::string Names::element(Variable holder, Shape shape, std::uint32_t index) {
  const std::string cast = fmt::format("(({}) {})", type(shape), variable(holder));
  if (shape.kind != Kind::instance) return fmt::format("{}[{}]", cast, number(index));
  counted(fmt::format("{}.r{}", type(shape), index));
  return fmt::format("{}.r{}", cast, index);
}

std::string Names::new_method(std::string_view kind) {
  return counted(fmt::format("{}{}()", kind, ++methods_));
}

}  // namespace tenure::java

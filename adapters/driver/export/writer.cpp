#include "writer.hpp"

#include <fmt/format.h>

namespace tenure::driver {

// A letter and digits is a keyword in no language. Any other name is the user's text, and stays
// out.
Writer::Writer(const Scenario& scenario, const Language& language)
    : scenario_(scenario), language_(language) {
  for (const std::string& own : scenario.variables) {
    const bool is_safe = own[0] >= 'a' && own[0] <= 'z' &&
                         own.find_first_not_of("0123456789", 1) == std::string::npos &&
                         !language.uses(own);
    names_.push_back(is_safe ? own : fmt::format("var{}", names_.size() + 1));
  }
}

Code Writer::name(Variable variable, std::string_view twin) {
  return mention(fmt::format("{}{}{}", names_[raw(variable)], twin.empty() ? "" : "_", twin));
}

Code Writer::mention(const Code& name) {
  if (std::ranges::count(mentioned_, name) == 0) mentioned_.push_back(name);
  return name;
}

Code Writer::value(Variable variable, Word root_kind) {
  if (variable == no_variable) return null();
  if (root_kind == no_word) return read(name(variable));
  const std::string kind(name_of(root_kind));
  return enclosed(language_.body("read", {{'o', read(name(variable, kind + "_root"))}}, kind));
}

Code Writer::assign(const Code& name, const Code& value) const {
  return language_.syntax("assign", {{"x", name}, {"v", value}});
}

Code Writer::call(std::string_view kind, const Language::Operands& operands,
                  std::string_view name) const {
  return language_.syntax("statement", {{"v", language_.body(kind, operands, name)}});
}

Code Writer::compare(std::string_view how, const Code& one, const Code& other) const {
  return language_.syntax(how, {{"o", one}, {"v", other}});
}

Code Writer::unless_null(const Code& value, const Code& body) const {
  if (body.empty()) return "";
  return language_.syntax("if", {{"v", compare("differs", value, null())}, {"body", body}});
}

Code Writer::repeat(const Code& counter, std::uint64_t rounds, const Code& body) const {
  if (body.empty() || rounds == 0) return "";
  return language_.syntax("repeat",
                          {{"i", counter}, {"n", std::to_string(rounds)}, {"body", body}});
}

Code Writer::program(const Code& body) const {
  Code variables;
  const std::vector<std::string_view> lines = split(body, '\n');
  for (const Code& each : mentioned_) {
    const Code declaration = language_.syntax("variable", {{"x", each}});
    // Where any assignment declares a variable, the first will do.
    const auto first = std::ranges::find_if(lines, [&](auto line) { return mentions(line, each); });
    const Code start = declaration.substr(0, declaration.rfind(null()));
    if (first == lines.end() || (declaration == assign(each, null()) && first->starts_with(start) &&
                                 !mentions(first->substr(start.size()), each))) {
      continue;
    }
    variables = joined({variables, declaration});
  }
  return language_.syntax("program", {{"body", joined({variables, body})}});
}

}  // namespace tenure::driver

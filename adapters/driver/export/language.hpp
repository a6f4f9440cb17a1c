// A driver's language, as far as the driver's source and its `syntax` show it. See docs/drivers.md.
#pragma once

#include <filesystem>

#include "tenure/adapters/driver/declarations.hpp"

namespace tenure::driver {

// Lines of a program, with no end to the last.
using Code = std::string;

// All of it throws Unusable where the driver lacks something.
class Language {
 public:
  Language(const std::filesystem::path& driver, const Declarations& declarations);

  [[nodiscard]] const Declarations& declarations() const { return declarations_; }

  using Operands = std::map<char, Code>;
  // The body of a function, with these in place of its operands.
  [[nodiscard]] Code body(const Declaration& function, const Operands& operands) const;
  [[nodiscard]] Code body(std::string_view kind, const Operands& operands = {},
                          std::string_view name = "") const;
  // A template, with these in its holes.
  [[nodiscard]] Code syntax(std::string_view name,
                            const std::map<std::string_view, Code>& holes = {}) const;
  // Only harmless characters are kept.
  [[nodiscard]] Code comment(std::string text) const;
  // Whether a variable of that name could be taken for something of the driver's.
  [[nodiscard]] bool uses(std::string_view name) const;

  // The driver's first line, the heading, the parts of the driver that the rest needs, and the
  // rest.
  [[nodiscard]] std::string whole(const Code& heading, const Code& rest) const;

 private:
  [[nodiscard]] std::vector<std::string> lines_under(std::size_t at) const;
  [[nodiscard]] std::vector<std::size_t> places_of(const Declaration& function) const;

  const Declarations& declarations_;
  std::vector<std::string> source_;
};

// As a whole word.
bool mentions(std::string_view text, std::string_view name);
// One after the other, without those that are empty.
Code joined(std::initializer_list<Code> parts);
// In brackets, unless it is safe as an operand.
Code enclosed(const Code& expression);

}  // namespace tenure::driver

// What a driver says that it can do. See docs/drivers.md.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace tenure::driver {

// The driver cannot be started, or declares something impossible.
struct Unusable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct Declaration {
  std::size_t number = 0;
  std::string text;
  std::string kind;                // its first word
  std::string name;                // its second, if that kind has a name
  std::vector<std::string> words;  // the others, but for the options
  std::map<std::string, std::string, std::less<>> options;

  // All that follows the kind and the name, as it was written.
  [[nodiscard]] std::string rest() const;
  [[nodiscard]] std::string_view option(std::string_view key) const;
  [[noreturn]] void refuse(std::string_view why) const;
};

class Declarations {
 public:
  // These two throw Unusable.
  void add(const std::string& text);
  void require_whole() const;

  // Null if there is none.
  [[nodiscard]] const Declaration* find(std::string_view kind, std::string_view name = "") const;
  [[nodiscard]] std::vector<const Declaration*> all(std::string_view kind) const;
  [[nodiscard]] const std::vector<Declaration>& all() const { return all_; }

  bool operator==(const Declarations& other) const;

 private:
  std::vector<Declaration> all_;
};

// Whether a knob's declaration is for a range of numbers, and not for one value.
inline bool is_range(const Declaration& knob) {
  return knob.words[0].find("..") != std::string::npos;
}

// Without the empty ones.
std::vector<std::string_view> split(std::string_view text, char separator);
std::optional<std::uint64_t> number_in(std::string_view word);
// The start of a line, in quotes and with nothing that a terminal would act on.
std::string in_quotes(std::string_view line);

}  // namespace tenure::driver

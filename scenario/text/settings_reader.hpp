// The settings at the top of a scenario.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "tenure/scenario/text/flag_line.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure::text {

class SettingsReader {
 public:
  explicit SettingsReader(const PolicyChoice& choice)
      : settings{.policy = choice.forced.value_or(choice.fallback)},
        names_policy(choice.forced.has_value()) {}

  // Whether a setting starts here. `heap = null` is none: it assigns a variable.
  static bool is_at_setting(const Scanner& in);
  void read(Scanner& in);
  // Checks the settings against each other, so that their order does not matter.
  [[nodiscard]] Settings finish() const;

  // What has been read so far.
  Settings settings;  // but for the flags
  std::vector<Flag> flags;
  bool names_policy;
  bool has_flags_line = false;
  std::optional<std::size_t> pasted_offset;  // of the first line of flags without that word

 private:
  void read_heap(Scanner& in);
  void read_history(Scanner& in);

  std::vector<std::string_view> seen_;
  std::size_t heap_offset_ = 0;
  std::size_t resident_offset_ = 0;
  std::size_t startup_offset_ = 0;
};

}  // namespace tenure::text

// The .gc format: see docs/formats.md.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "tenure/scenario/scenario.hpp"

namespace tenure {

// A file's content, and its name for messages.
struct Source {
  std::string name;
  std::string text;
};

// Reads a file, or standard input for "-". Throws InputError.
Source read_source(const std::string& path);

// "FILE:LINE:COLUMN: cause" with the line quoted, for a fault that shows only when a line runs.
std::string message_at(const Source& source, std::uint32_t line, std::string_view cause);

struct PolicyChoice {
  std::optional<Policy> forced = std::nullopt;  // in place of the scenario's own
  Policy fallback = default_policy();           // when the scenario names none
  bool may_have_tlabs = true;                   // if not, text from Java gets none by default
};

// Throws InputError, with the file, line, column and cause. It knows no Java: for what a user
// wrote, see java/reading.hpp.
Scenario parse_scenario(const Source& source, const PolicyChoice& policy = {});

// Gives `read` the plain text, and turns a Fault that it throws into such an error.
Scenario read_plainly(const Source& source, const std::function<Scenario(std::string_view)>& read);

// Text that parse_scenario reads back to the same scenario.
std::string format_scenario(const Scenario& scenario);
std::string format_statement(const Scenario& scenario, const Statement& statement);

}  // namespace tenure

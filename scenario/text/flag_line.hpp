// A line of JVM flags as people paste it, split into flags. What they mean is in flags.cpp.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

#include "tenure/scenario/settings.hpp"
#include "tenure/scenario/text/scanner.hpp"

namespace tenure::text {

struct Flag {
  std::size_t offset = 0;
  std::string_view name;  // "SurvivorRatio" for -XX:SurvivorRatio=8, "-Xmx" for -Xmx20M
  std::string_view value;
  char sign = 0;          // the + or - after -XX:, if any
  bool is_pasted = true;  // false on a line that starts with the word `flags`

  [[noreturn]] void fail(std::string cause) const { throw Fault{offset, std::move(cause)}; }
};

constexpr const char* after_main_class =
    "java gives what follows the main class to the program: put this flag before it";

// The last flag that goes by any of these names, or null.
const Flag* find_flag(const std::vector<Flag>& flags,
                      std::initializer_list<std::string_view> names);

// The proper name of a flag that is given in any letter case, or nothing.
std::string_view known_flag(std::string_view name);

// Whether a flag, `java` or a label such as "VM options:" and a flag stands here.
bool looks_like_flags(const Scanner& in);

// Reads to the end of the line or a semicolon, and leaves out idle options such as -verbose:gc.
void read_flag_line(Scanner& in, std::vector<Flag>& flags);

// The same for the one option that starts here.
void read_option(Scanner& in, std::vector<Flag>& flags);

// By the last flag that switches one on.
std::optional<Collector> collector_named(const std::vector<Flag>& flags);

// All the flags of a scenario at once, since they depend on each other and on its policy.
Overrides apply_flags(const std::vector<Flag>& flags, Settings& settings);

}  // namespace tenure::text

// What happens to a program under each collector, side by side.
#pragma once

#include <map>
#include <optional>

#include "tenure/java/reading.hpp"
#include "tenure/properties/checker/violation.hpp"
#include "tenure/report/words.hpp"

namespace tenure::report {

// An object of the program, or a print that shows a mark word or a weak reference.
struct Topic {
  bool is_print;
  std::uint64_t number;  // the object's, or the print's step

  auto operator<=>(const Topic&) const = default;  // NOLINT(modernize-use-nullptr): a 0 of Clang's
};

struct Account {
  Policy policy;
  std::string flags = {};
  std::string collections = {};
  std::optional<std::pair<std::uint64_t, std::uint64_t>> counts = {};  // minor and full, if certain
  std::map<Topic, std::string> answers = {};
  std::vector<std::pair<Topic, std::string>> rules = {};
  std::vector<std::string> doubts = {};
};

struct Comparison {
  struct Row {
    std::uint32_t line;
    std::string name;
    std::string what;  // its shape, or what is printed of it
  };

  std::map<Topic, Row> rows;
  std::vector<Account> accounts;
  bool is_abridged = false;
  bool has_any_size = false;
  std::optional<Violation> violation;

  // Unless `all` is set, it follows only the first few topics of each line. Throws StatementError.
  void add(const Scenario& scenario, const JavaRun& run, bool all);
};

// Serial, JDK 8's Parallel and JDK 17's G1, for a text that names none. Throws InputError.
Comparison compare_collectors(const Source& source, bool all);

Lines tell_comparison(const Comparison& comparison);
std::string format_json(const Comparison& comparison);

}  // namespace tenure::report

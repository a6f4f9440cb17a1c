// The one record of what was found. Exit statuses, JSON, JUnit and `fuzz --status` all read it.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tenure/properties/search/counterexample.hpp"

namespace tenure {

enum class Standing : std::uint8_t {
  open,     // it fails
  flaky,    // it has failed, and does not every time
  waiting,  // it has failed, and is still to be confirmed and shrunk
  known,    // it fails, and the user has said that they know
  fixed,    // it failed once, and now passes
};
// "open"
std::string_view name_of(Standing standing);

struct FindingRecord {
  Standing standing = Standing::open;
  std::string signature;
  std::string file;                                      // that holds it, if one does
  bool sanitized = false;                                // only the sanitized build shows it
  std::uint64_t cases = 1;                               // that ran into it
  std::optional<Counterexample> finding = std::nullopt;  // if this run has seen it fail
};

// How a run ends. Each value is its exit status.
enum class Conclusion : std::uint8_t {
  passed = 0,
  failed = 1,
  unchecked = 2,    // nothing failed, but only because nothing could be checked
  cut_short = 130,  // by Ctrl-C
};
// "passed"
std::string_view name_of(Conclusion conclusion);

// Every case that is started ends in one of three ways.
struct Cases {
  std::uint64_t passed = 0;
  std::uint64_t failed = 0;      // those that are ignored included
  std::uint64_t unfinished = 0;  // out of fuel, or running when the time ran out or at a signal

  [[nodiscard]] std::uint64_t started() const { return passed + failed + unfinished; }
};

// What a pass rests on.
struct Evidence {
  std::uint64_t passed = 0;  // cases that ran to their end
  bool cut_short = false;    // the run was stopped before it had done what was asked
};

struct Findings {
  std::vector<FindingRecord> records;

  [[nodiscard]] std::size_t count(Standing standing) const;
  // Those that are open, flaky or waiting. One is enough to fail a run.
  [[nodiscard]] std::size_t failures() const;
  [[nodiscard]] Conclusion conclude(const Evidence& evidence) const;
  // That of the conclusion. But an adapter that only breaks its contract is bad input.
  [[nodiscard]] int exit_status(Conclusion conclusion) const;
};

}  // namespace tenure

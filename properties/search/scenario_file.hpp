// A user's .gc file, read for a subject.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tenure/java/reading.hpp"
#include "tenure/properties/worker/worker.hpp"

namespace tenure {

struct ScenarioFile {
  Source source;
  Scenario scenario;
  JavaRun java = {};
  bool lenient = false;  // as for a fuzzer's input, where not every statement can run

  // Calls `run`, and gives a statement that cannot run its file and line.
  template <class Function>
  auto located(Function run) const {
    try {
      return run();
    } catch (const StatementError& error) {
      throw InputError(message_at(source, error.line, error.what()));
    }
  }
};

// The policy is the forced one, or else the file's, or else the subject's. Throws InputError.
ScenarioFile read_scenario_file(const std::string& path, const std::optional<Policy>& forced,
                                const Profile& profile);

// What to tell the user if a JVM started with other than what the file asked for.
std::optional<std::string> start_up_note(const ScenarioFile& file, const Verdict& verdict);

}  // namespace tenure

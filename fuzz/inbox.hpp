// Where fuzzers leave failing inputs for the campaign to confirm and shrink. None is ever dropped:
// the fuzzers pause while too many wait.
#pragma once

#include <filesystem>
#include <map>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "tenure/properties/checker/violation.hpp"

namespace tenure::fuzz {

// A failure as a fuzzer saw it.
struct Sighting {
  std::string input;
  Violation violation;
  bool certain = true;  // or else it is a stall that was given up on early
};

// Any thread may use it. Every function throws InputError, or std::filesystem's own error.
class Inbox {
 public:
  // A failure with one of the `ignored` signatures is only counted.
  explicit Inbox(std::filesystem::path folder, const std::vector<std::string>& ignored = {});

  // Returns whether the run has failed, which for an uncertain stall is known only if another like
  // it has.
  bool post(const Sighting& sighting);
  // Takes in an input from elsewhere, with how it failed there if that holds here too.
  void add(const std::string& name, std::string_view content,
           const std::optional<Violation>& seen) const;

  [[nodiscard]] std::vector<std::filesystem::path> waiting() const;
  [[nodiscard]] bool is_crowded() const;
  // How the input failed, if it is certain that it did.
  static std::optional<Violation> seen(const std::filesystem::path& input);
  // Removes the input. `failure` is how it has failed again, if it has.
  void done(const std::filesystem::path& input, const std::optional<Violation>& failure);

  // Counts the failure, if it is one to ignore.
  bool ignores(const Violation& violation);
  [[nodiscard]] std::map<std::string, std::uint64_t> ignored() const;

  // Empty until the subject is known to stall. Then, how often an uncertain stall proved to be
  // none.
  [[nodiscard]] std::optional<unsigned> false_stalls() const;
  void expect_stalls(const Violation& like);

 private:
  std::filesystem::path folder_;
  mutable std::recursive_mutex mutex_;
  std::set<std::filesystem::path> posted_;  // that still wait
  std::map<std::string, std::uint64_t> ignored_;
  std::set<std::string> true_stalls_;  // signatures
  std::optional<unsigned> false_stalls_;
};

}  // namespace tenure::fuzz

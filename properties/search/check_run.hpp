// What `tenure check` does: it checks files or generated cases, and gives an account of them all.
#pragma once

#include <chrono>
#include <filesystem>
#include <map>

#include "tenure/properties/generator/alphabet.hpp"
#include "tenure/properties/search/exercise.hpp"
#include "tenure/properties/search/scenario_file.hpp"

namespace tenure {

using Seconds = std::chrono::duration<double>;

struct CheckJob {
  std::optional<Policy> policy;
  std::vector<std::filesystem::path> known;  // counterexamples of bugs to step around
  Ingredients without;
  std::vector<std::string> ignored;          // signatures
  std::vector<std::filesystem::path> files;  // without any, cases are generated
  std::optional<std::uint64_t> repeat;       // runs of each
  std::uint64_t seed = 0;
  std::optional<std::size_t> depth;  // of an exhaustive search, which has no use for the seed
  std::optional<std::uint64_t> cases;
  std::optional<Seconds> time;
  Seconds shrink_time{120};
  unsigned jobs = 1;
  HeapSizes sizes = HeapSizes::mixed;
  Bytes longest_object = Plan{}.longest_object;
  std::filesystem::path save = "counterexamples";
};

// What an exhaustive search has shown, of the scenarios that its exclusions leave.
struct Exhaustive {
  Alphabet alphabet;
  std::size_t asked_depth = 0;
  // Each scenario of up to so many statements ran to its end, and passed or was ignored.
  std::optional<std::size_t> depth = std::nullopt;
  std::uint64_t scenarios = 0;  // of those
  bool found_shortest = false;  // the failing one has just one statement more
};

struct CheckResults {
  // A file, or the search.
  struct Test {
    std::string name;
    std::optional<std::size_t> record = std::nullopt;  // its finding
    bool has_evidence = true;                          // if not, it has not passed
    Seconds time{};
  };

  SubjectSpec subject;
  Profile profile;
  std::vector<Policy> policies;       // that it was held to: none if it claims none
  std::optional<std::uint64_t> seed;  // of a random search
  std::optional<Exhaustive> exhaustive;
  std::vector<Test> tests;
  Findings findings;
  Cases cases;
  Evidence evidence;
  Tally tally;
  std::vector<Shortfall> shortfalls;
  Exclusions exclusions;
  std::map<std::string, std::uint64_t> ignored;  // the cases that each such signature ended
  Seconds time{};
  std::optional<Seconds> time_to_failure;  // of the first that is not known
  std::optional<ScenarioFile> sample;      // the first file that fails, or else the first
  std::optional<Scenario> sample_case;     // the counterexample, or else the last case

  [[nodiscard]] bool is_search() const { return seed || exhaustive; }
  [[nodiscard]] Conclusion conclusion() const { return findings.conclude(evidence); }
  [[nodiscard]] std::uint64_t ignored_cases() const;
};

// Hears of a run as it goes.
class CheckListener {
 public:
  virtual ~CheckListener() = default;

  virtual void note(const std::string& remark) = 0;
  virtual void began_search(const CheckResults& results) = 0;
  // From any of the jobs' threads, one at a time.
  virtual void checked(const Tally& so_far) = 0;
  // Before that, from an exhaustive search: its depth so far, and the cases that make it whole.
  virtual void heading_for(std::size_t /*depth*/, std::uint64_t /*total*/) {}
  virtual void file_failed(const std::string& name, const FindingRecord& record) = 0;
  // A generated case, which has been saved and is still to be shrunk.
  virtual void case_failed(std::uint64_t index, const FindingRecord& record) = 0;
  virtual void shrinking(const Finding& best) = 0;
  // It is the last of the findings.
  virtual void shrunk(std::uint64_t index, const Scenario& from, const CheckResults& results) = 0;
};

// Ctrl-C ends it early, with what it has so far. Throws InputError.
CheckResults run_check(Worker& worker, const CheckJob& job, CheckListener& listener);

}  // namespace tenure

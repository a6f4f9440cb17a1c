// Runs fuzzers on a folder's corpus, and has what they post turned into findings.
#pragma once

#include <chrono>
#include <exception>
#include <functional>
#include <list>

#include "tenure/fuzz/fuzzer.hpp"
#include "tenure/fuzz/subject_choice.hpp"
#include "tenure/fuzz/triage.hpp"
#include "tenure/properties/search/exercise.hpp"

namespace tenure::fuzz {

// Every function throws InputError. Ctrl-C ends run() and merge() early, with nothing lost.
class Campaign {
 public:
  using Seconds = std::chrono::duration<double>;
  // How long shrinking may go on when the time for fuzzing is up.
  static constexpr std::chrono::seconds overtime{30};

  struct Options {
    SubjectChoice choice;
    std::optional<Seconds> timeout;
    Ingredients without;
    std::vector<std::string> ignored;  // signatures
    std::vector<std::string> merged;   // for merge(): campaigns, folders of inputs and .gc files
    std::function<void(const CampaignState&)> on_progress;
    Triage::Listener listener;
    std::function<void(std::string_view)>
        on_warning;  // of a file in the corpus that is passed over
  };

  Campaign(const std::filesystem::path& folder, Options options);

  // What weakens a run's evidence.
  struct Gaps {
    std::vector<Shortfall> shortfalls;
    Exclusions exclusions;
    std::map<std::string, std::uint64_t> ignored;
    std::vector<std::string> not_checked;  // by the plan of checks
  };
  Gaps run(std::optional<Seconds> time, unsigned jobs, std::uint64_t seed);

  struct Merged {
    std::size_t inputs = 0;      // that it looked at
    std::size_t unmeasured = 0;  // that it kept since they fail or cannot be read
  };
  // Takes in other inputs, and drops those that are shown to add no coverage.
  Merged merge();

  [[nodiscard]] const CampaignState& state() const { return state_; }

 private:
  using Clock = std::chrono::steady_clock;

  Triage load_subject();
  // Runs `work` for each fuzzer in a thread of its own, and meanwhile keeps the findings.
  void conduct(const std::function<void(Fuzzer&)>& work);
  Fuzzer& add_fuzzer(SubjectSpec subject, std::function<double()> allowance);
  void add_job();
  [[nodiscard]] double seconds_so_far() const { return Seconds(Clock::now() - began_).count(); }
  void keep_findings(const std::atomic<unsigned>& working);
  void report_progress();
  void add_up();
  [[nodiscard]] bool has_evidence() const;
  void require_allocations(std::uint64_t tries) const;
  void fail(std::exception_ptr error);
  void take_in_findings(const CampaignFolder& other, const std::optional<CampaignState>& state);
  [[nodiscard]] std::string input_in(const std::filesystem::path& file) const;
  void add_to_corpus(const std::string& input) const;
  void encode_scenarios_in_corpus() const;

  Options options_;
  Clock::time_point began_ = Clock::now();
  std::optional<Clock::time_point> end_;
  CampaignFolder folder_;
  CampaignState state_;
  const CampaignState before_ = state_;
  Inbox inbox_{folder_.inbox(), options_.ignored};
  Triage triage_;
  std::list<Fuzzer> fuzzers_;
  Clock::time_point saved_ = began_;
  std::atomic<bool> may_explore_ = true;
  std::atomic<bool> failed_ = false;
  std::exception_ptr error_;  // the first, in any thread
};

// The findings of a campaign, with one that is waiting for each input in its inbox.
Findings findings_of(const CampaignFolder& folder, const CampaignState& state);
Conclusion conclude(const Findings& findings, const CampaignState& state);

}  // namespace tenure::fuzz

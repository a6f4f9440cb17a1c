// Keeps a campaign's findings: it replays those that are stored, and takes each input that waits
// through the pipeline. Two failures are one finding if they have the same signature and needs.
#pragma once

#include <atomic>
#include <mutex>

#include "tenure/fuzz/campaign_folder.hpp"
#include "tenure/properties/generator/scenarios.hpp"
#include "tenure/properties/worker/worker.hpp"

namespace tenure::fuzz {

// Its functions throw what a Worker throws. What they were cut short in is left as it was.
class Triage {
 public:
  struct Listener {
    std::function<void(const Violation&)> on_failure;  // of a new kind, before it is shrunk
    std::function<void(const FindingRecord&)> on_finding;
    // A finding stays open though it passes, for this reason.
    std::function<void(const FindingRecord&, const std::string&)> on_doubt;
  };

  Triage(const CampaignFolder& folder, CampaignState& state, Inbox& inbox, Ingredients without,
         std::optional<std::chrono::duration<double>> timeout, Listener listener);

  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] const SubjectSpec& fuzzed() const { return fuzzed_.spec(); }
  void watch(std::optional<std::chrono::steady_clock::time_point> deadline,
             const std::function<void()>& heartbeat);

  // Fills in the plan's measures.
  void measure_subject();
  void replay_findings();
  void clear_inbox();

  // What keeps the fuzzers away from the open findings. Any thread may ask.
  [[nodiscard]] Exclusions exclusions() const;
  std::atomic<unsigned> revision = 0;  // of that

 private:
  struct Failure {
    Worker* worker = nullptr;
    Counterexample found;
  };

  std::optional<Failure> replay(Scenario scenario, const std::optional<Recorded>& recorded,
                                std::optional<std::uint64_t> repeat = std::nullopt);
  void replay_finding(FindingRecord& record);
  void account_for(const std::filesystem::path& input, Failure failure);
  const FindingRecord* explain_by_trial(Failure& failure);
  const FindingRecord& record(const Failure& failure);
  void revise_exclusions();

  const CampaignFolder& folder_;
  CampaignState& state_;
  std::vector<FindingRecord>& records_ = state_.findings.records;
  Inbox& inbox_;
  Listener listener_;
  Worker fuzzed_;
  Worker plain_;
  Plan plan_;
  const std::vector<std::filesystem::path> left_over_ = inbox_.waiting();  // from an earlier run
  mutable std::mutex mutex_;
  Exclusions exclusions_;
};

}  // namespace tenure::fuzz

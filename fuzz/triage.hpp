// Keeps a campaign's findings: it replays those that are stored, and confirms, groups and shrinks
// the inputs that wait.
#pragma once

#include <functional>

#include "tenure/fuzz/campaign_folder.hpp"
#include "tenure/properties/generator/scenarios.hpp"
#include "tenure/properties/search/known_bugs.hpp"

namespace tenure::fuzz {

// Its functions throw what a Worker throws. What they were cut short in is left as it was.
class Triage {
 public:
  struct Listener {
    std::function<void(const Violation&)> on_failure;  // of a new kind, before it is shrunk
    std::function<void(const Finding&, const FindingRecord&)> on_finding;
    // A finding stays open though it passes, for this reason.
    std::function<void(const FindingRecord&, const std::string&)> on_doubt;
  };

  Triage(const CampaignFolder& folder, CampaignState& state, Inbox& inbox,
         std::optional<std::chrono::duration<double>> timeout, Listener listener);

  [[nodiscard]] const Plan& plan() const { return plan_; }
  [[nodiscard]] const SubjectSpec& fuzzed() const { return sanitized_.spec(); }
  void watch(std::optional<std::chrono::steady_clock::time_point> deadline,
             const std::function<void()>& heartbeat);

  void replay_findings();
  void clear_inbox();

 private:
  struct Replay {
    Worker* worker;
    Violation violation;
    bool at_once;  // in the first round
  };
  std::optional<Replay> replay(Scenario& scenario, int rounds, bool sanitized_first = false);
  bool account_for(Scenario& scenario, const std::optional<Violation>& seen, int rounds);
  bool is_known(Worker& worker, const Finding& finding);
  void record(Worker& worker, const Finding& finding);
  KnownBugs& bugs_of(const Worker& worker) {
    return worker.spec().sanitized ? sanitized_bugs_ : plain_bugs_;
  }

  const CampaignFolder& folder_;
  CampaignState& state_;
  Inbox& inbox_;
  Listener listener_;
  Worker sanitized_;
  Worker plain_;
  KnownBugs sanitized_bugs_;
  KnownBugs plain_bugs_;
  Plan plan_;
};

}  // namespace tenure::fuzz

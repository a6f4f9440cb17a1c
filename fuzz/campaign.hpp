// Runs fuzzers on a folder's corpus, and turns what they post into shrunk findings.
#pragma once

#include <chrono>
#include <functional>
#include <memory>

#include "tenure/fuzz/campaign_folder.hpp"
#include "tenure/fuzz/supervised.hpp"
#include "tenure/properties/shrinker/shrinker.hpp"

namespace tenure::fuzz {

// Every function throws InputError. Ctrl-C ends run() and merge() early, with nothing lost.
class Campaign {
 public:
  struct Options {
    // Those of the stored campaign, if they are left out.
    std::optional<std::string> subject;
    std::optional<std::string> policy;
    std::function<void(const CampaignState&)> on_progress;
    std::function<void(const Finding&, const Record&)> on_finding;
  };

  Campaign(const std::filesystem::path& folder, Options options);

  void run(std::optional<std::chrono::duration<double>> time, unsigned jobs, std::uint64_t seed);

  // Takes in other campaigns, folders of inputs and .gc files, and keeps only the inputs that add
  // coverage. Returns how many it looked at.
  std::size_t merge(const std::vector<std::string>& paths);

  [[nodiscard]] const CampaignState& state() const { return state_; }

 private:
  struct Fuzzer {
    Descriptor output = scratch_file();
    std::optional<Process> process;
  };

  static CampaignState resume(CampaignFolder& folder, const Options& options);
  void start(Fuzzer& fuzzer, const std::vector<std::string>& arguments) const;
  void read_output(Fuzzer& fuzzer);
  void replay_findings();
  void triage_inbox();
  void note_stall(bool confirmed);
  std::optional<Rule> triage(const Scenario& scenario, bool surely_failed);
  void save();

  Options options_;
  CampaignFolder folder_;
  CampaignState state_;
  Worker sanitized_;
  Worker plain_;
  Plan plan_;
  Shared<Scoreboard> scoreboard_;
};

}  // namespace tenure::fuzz

// What a campaign keeps on disk. Each file is replaced whole, so it can be killed at any moment.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tenure/fuzz/inbox.hpp"
#include "tenure/properties/search/findings.hpp"
#include "tenure/properties/worker/process.hpp"

namespace tenure::fuzz {

struct CampaignState {
  std::string subject = "heap";
  std::string policy;  // empty for any
  double seconds = 0;
  std::uint64_t runs = 0;
  std::uint64_t steps = 0;
  std::uint64_t collections = 0;
  std::uint64_t failing_runs = 0;
  std::uint64_t edges = 0;
  std::uint64_t features = 0;
  Findings findings;  // their files are under the campaign's folder
  std::string error;  // that ended its last run
};

// Whether one good run of its file shows that it is fixed.
bool is_replayable(const FindingRecord& record);

// Every function throws InputError, or std::filesystem's own error.
class CampaignFolder {
 public:
  explicit CampaignFolder(std::filesystem::path root) : root_(std::move(root)) {}

  [[nodiscard]] const std::filesystem::path& root() const { return root_; }
  [[nodiscard]] std::filesystem::path corpus() const { return root_ / "corpus"; }
  [[nodiscard]] std::filesystem::path findings() const { return root_ / "findings"; }
  [[nodiscard]] std::filesystem::path inbox() const { return root_ / "inbox"; }
  [[nodiscard]] std::filesystem::path held() const { return root_ / "held"; }
  [[nodiscard]] std::size_t corpus_size() const;

  // An input that a finding accounts for is held until that finding is fixed or deleted, since it
  // may show another bug too.
  void hold(const std::filesystem::path& input, const FindingRecord& finding) const;
  [[nodiscard]] std::vector<std::filesystem::path> held_by(const FindingRecord& finding) const;
  [[nodiscard]] std::vector<std::filesystem::path> released_inputs(const Findings& findings) const;

  // Makes the folder ours until this object is gone, and clears what a killed campaign left.
  void lock();
  [[nodiscard]] bool is_locked() const;

  // Empty if there is no campaign.json.
  [[nodiscard]] std::optional<CampaignState> load() const;
  void save(const CampaignState& state) const;
  // Whether a campaign has left inputs or findings here, with or without its campaign.json.
  [[nodiscard]] bool has_been_used() const;
  // Makes the records those of the files in findings/, which are what counts.
  void reconcile(Findings& listed) const;

 private:
  std::filesystem::path root_;
  Descriptor lock_;
};

// As much of a fuzzer input as counts.
std::string read_input(const std::filesystem::path& path);
// The files at or under a path, in order.
std::vector<std::filesystem::path> files_under(const std::filesystem::path& path);
// Whether libFuzzer or Tenure named this file, by its content. Any other is the user's.
bool has_generated_name(const std::filesystem::path& path);

}  // namespace tenure::fuzz

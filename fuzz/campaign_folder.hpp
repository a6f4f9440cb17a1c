// What a campaign keeps on disk. Each file is replaced whole, so it can be killed at any moment.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tenure/fuzz/inbox.hpp"
#include "tenure/properties/worker/process.hpp"

namespace tenure::fuzz {

struct Record {
  std::string signature;
  std::string file;        // under the campaign's folder
  bool sanitized = false;  // only the sanitized build shows it
  bool flaky = false;
  bool fixed = false;  // it no longer failed when the campaign was last resumed
};

struct CampaignState {
  std::string subject = "heap";
  std::string policy;  // empty for any
  double seconds = 0;
  std::uint64_t runs = 0;
  std::uint64_t steps = 0;
  std::uint64_t failing_runs = 0;
  std::uint64_t edges = 0;
  std::uint64_t features = 0;
  std::vector<Record> findings;

  [[nodiscard]] std::size_t open_findings() const;
};

// Every function throws InputError, or std::filesystem's own error.
class CampaignFolder {
 public:
  explicit CampaignFolder(std::filesystem::path root) : root_(std::move(root)) {}

  [[nodiscard]] const std::filesystem::path& root() const { return root_; }
  [[nodiscard]] std::filesystem::path corpus() const { return root_ / "corpus"; }
  [[nodiscard]] std::filesystem::path findings() const { return root_ / "findings"; }
  [[nodiscard]] std::filesystem::path inbox_path() const { return root_ / "inbox"; }
  [[nodiscard]] Inbox inbox() const { return Inbox(std::filesystem::absolute(inbox_path())); }
  [[nodiscard]] std::size_t corpus_size() const;

  // Makes the folder ours until this object is gone, and clears what a killed campaign left.
  void lock();
  [[nodiscard]] bool is_locked() const;

  // Empty if no campaign has run here.
  [[nodiscard]] std::optional<CampaignState> load() const;
  void save(const CampaignState& state) const;

 private:
  std::filesystem::path root_;
  Descriptor lock_;
};

// As much of a fuzzer input as counts.
std::string read_input(const std::filesystem::path& path);

}  // namespace tenure::fuzz

#include "tenure/fuzz/campaign_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "tenure/fuzz/encoding.hpp"
#include "tenure/properties/counterexample.hpp"

namespace tenure::fuzz {

namespace fs = std::filesystem;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Record, signature, file, sanitized, flaky, fixed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CampaignState, subject, policy, seconds, runs, steps,
                                   failing_runs, edges, features, findings)

namespace {

constexpr int format = 1;
constexpr const char* state_name = "campaign.json";
// libFuzzer does not notice a failed write, so the campaign stops while there is still room.
constexpr Bytes spare_disk_bytes = 256 * kib;

}  // namespace

std::size_t CampaignState::open_findings() const {
  return std::ranges::count(findings, false, &Record::fixed);
}

std::size_t CampaignFolder::corpus_size() const {
  std::error_code absent;
  return std::distance(fs::directory_iterator(corpus(), absent), fs::directory_iterator());
}

void CampaignFolder::lock() {
  std::error_code error;
  fs::create_directories(root_, error);
  const bool ours = fs::exists(root_ / "lock") || fs::exists(root_ / state_name);
  if (!error && !ours && (fs::exists(corpus()) || fs::exists(inbox_path()))) {
    throw InputError(
        fmt::format("{} holds files that are not a campaign's: name a new folder, and take these "
                    "in with --merge",
                    root_.string()));
  }
  const int file = error ? -1 : open((root_ / "lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666);
  if (file < 0) {
    throw InputError(fmt::format("cannot keep a campaign in {}: {}", root_.string(),
                                 error ? error.message() : std::strerror(errno)));
  }
  lock_ = Descriptor(file);
  flock whole{.l_type = F_WRLCK};
  if (fcntl(file, F_OFD_SETLK, &whole) != 0) {
    throw InputError(
        fmt::format("another campaign is running in {}: see it with --status", root_.string()));
  }

  for (const fs::path& folder : {corpus(), findings(), inbox_path()})
    fs::create_directories(folder);
  inbox().reset();
  for (const fs::path& folder : {root_, findings(), corpus()}) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      const bool draft =
          entry.path().extension() == ".part" && entry.path().filename().string().starts_with('.');
      // libFuzzer writes an input in one call, so one that was cut short is empty.
      const bool cut_short =
          folder == corpus() && entry.is_regular_file() && entry.file_size() == 0;
      if (draft || cut_short) fs::remove_all(entry);
    }
  }
}

bool CampaignFolder::is_locked() const {
  const int file = open((root_ / "lock").c_str(), O_RDONLY | O_CLOEXEC);
  if (file < 0) return false;
  const Descriptor owned(file);
  flock whole{.l_type = F_WRLCK};
  return fcntl(file, F_OFD_GETLK, &whole) == 0 && whole.l_type != F_UNLCK;
}

std::optional<CampaignState> CampaignFolder::load() const {
  const fs::path path = root_ / state_name;
  if (!fs::exists(path)) return std::nullopt;
  try {
    const auto json = nlohmann::json::parse(std::ifstream(path));
    if (json.at("format") != format) {
      throw InputError(fmt::format("{} is of format {}, which a later Tenure wrote", path.string(),
                                   json.at("format").dump()));
    }
    return json.get<CampaignState>();
  } catch (const nlohmann::json::exception& error) {
    throw InputError(fmt::format("{} is damaged ({}): delete it to go on with the corpus",
                                 path.string(), error.what()));
  }
}

void CampaignFolder::save(const CampaignState& state) const {
  if (fs::space(root_).available < spare_disk_bytes) {
    throw InputError(fmt::format("the disk that holds {} is full: free some space, then resume",
                                 root_.string()));
  }
  nlohmann::json json = state;
  json["format"] = format;
  write_file(root_ / state_name,
             json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

std::string read_input(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file || fs::is_directory(path))
    throw InputError(fmt::format("cannot read {}", path.string()));
  std::string input(max_input_bytes, '\0');
  file.read(input.data(), max_input_bytes);
  input.resize(file.gcount());
  return input;
}

}  // namespace tenure::fuzz

#include "tenure/fuzz/campaign_folder.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "tenure/fuzz/encoding.hpp"
#include "tenure/fuzz/subject_choice.hpp"
#include "tenure/properties/search/counterexample.hpp"
#include "tenure/properties/search/files.hpp"
#include "tenure/properties/worker/autopsy.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure::fuzz {

namespace fs = std::filesystem;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(CampaignState, subject, policy, seconds, runs, steps,
                                   failing_runs, edges, features)

namespace {

constexpr int format = 1;
constexpr const char* state_name = "campaign.json";
// libFuzzer does not notice a failed write, so the campaign stops while there is still room.
constexpr Bytes spare_disk_bytes = 256 * kib;

FindingRecord record_from(const nlohmann::json& json) {
  FindingRecord record{Standing::open, json.at("signature"), json.at("file"), json.at("sanitized")};
  if (json.at("fixed")) record.standing = Standing::fixed;
  if (json.at("flaky")) record.standing = Standing::flaky;
  return record;
}

nlohmann::json json_of(const FindingRecord& record) {
  return {{"signature", record.signature},
          {"file", record.file},
          {"sanitized", record.sanitized},
          {"flaky", record.standing == Standing::flaky},
          {"fixed", record.standing == Standing::fixed}};
}

FindingRecord record_in(const fs::path& file) {
  const auto recorded = read_head(read_source(file));
  if (!recorded) return {.signature = "not replayed yet"};
  const Violation leak = leak_of(0, 0);
  return {
      .standing = recorded->recurrence.is_flaky() ? Standing::flaky : Standing::open,
      .signature = (recorded->violation.what == leak.what ? leak : recorded->violation).signature(),
      .sanitized = recorded->sanitized};
}

}  // namespace

bool is_replayable(const FindingRecord& record) {
  return record.standing != Standing::flaky && record.signature != leak_of(0, 0).signature();
}

std::size_t CampaignFolder::corpus_size() const { return files_under(corpus()).size(); }

void CampaignFolder::hold(const fs::path& input, const FindingRecord& finding) const {
  const fs::path folder = held() / fs::path(finding.file).stem();
  fs::create_directories(folder);
  fs::copy_file(input, folder / input.filename(), fs::copy_options::overwrite_existing);
}

std::vector<fs::path> CampaignFolder::held_by(const FindingRecord& finding) const {
  return files_under(held() / fs::path(finding.file).stem());
}

std::vector<fs::path> CampaignFolder::released_inputs(const Findings& findings) const {
  std::vector<fs::path> inputs = files_under(held());
  for (const FindingRecord& record : findings.records) {
    std::erase_if(inputs, [&](const fs::path& input) {
      return record.standing != Standing::fixed &&
             input.parent_path().filename() == fs::path(record.file).stem();
    });
  }
  return inputs;
}

void CampaignFolder::lock() {
  std::error_code error;
  fs::create_directories(root_, error);
  const bool ours = fs::exists(root_ / "lock") || fs::exists(root_ / state_name);
  if (!error && !ours && (fs::exists(corpus()) || fs::exists(inbox()))) {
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

  for (const fs::path& folder : {corpus(), findings(), inbox()}) fs::create_directories(folder);
  for (const fs::path& folder : {root_, findings(), corpus(), inbox()}) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      // libFuzzer writes an input in one call, so one that was cut short is empty.
      const bool cut_short = folder == corpus() && has_generated_name(entry) &&
                             entry.is_regular_file() && entry.file_size() == 0;
      if (is_draft(entry) || cut_short) fs::remove(entry);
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
    auto state = json.get<CampaignState>();
    state.subject = relocate_subject(root_, state.subject, json.value("subject_from_here", ""));
    state.collections = json.value("collections", std::uint64_t{0});
    state.error = json.value("error", "");
    for (const nlohmann::json& each : json.at("findings"))
      state.findings.records.push_back(record_from(each));
    reconcile(state.findings);
    return state;
  } catch (const nlohmann::json::exception& error) {
    throw InputError(
        fmt::format("{} is damaged ({}): delete it and give --subject, to go on with the corpus "
                    "and the findings",
                    path.string(), error.what()));
  }
}

void CampaignFolder::save(const CampaignState& state) const {
  for (const fs::path& folder : {corpus(), findings(), inbox()}) {
    if (access((folder / "").c_str(), W_OK | X_OK) != 0) {
      throw InputError(
          fmt::format("cannot write in {}: {}", folder.string(), std::strerror(errno)));
    }
    if (fs::space(folder).available < spare_disk_bytes) {
      throw InputError(fmt::format("the disk that holds {} is full: free some space, then resume",
                                   folder.string()));
    }
  }
  nlohmann::json json = state;
  json["format"] = format;
  json["subject_from_here"] = subject_from(root_, state.subject);
  json["collections"] = state.collections;
  json["error"] = state.error;
  json["findings"] = nlohmann::json::array();
  for (const FindingRecord& record : state.findings.records)
    json["findings"].push_back(json_of(record));
  write_file(root_ / state_name,
             json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace) + "\n");
}

bool CampaignFolder::has_been_used() const {
  const auto holds_files = [](const fs::path& folder) {
    return fs::is_directory(folder) && !fs::is_empty(folder);
  };
  return fs::exists(root_ / "lock") &&
         std::ranges::any_of(std::array{corpus(), findings(), inbox()}, holds_files);
}

void CampaignFolder::reconcile(Findings& listed) const {
  std::erase_if(listed.records,
                [&](const FindingRecord& record) { return !fs::exists(root_ / record.file); });
  if (!fs::is_directory(findings())) return;
  for (const fs::path& path : scenario_files({findings()})) {
    const std::string file = path.lexically_relative(root_);
    if (std::ranges::count(listed.records, file, &FindingRecord::file) != 0) continue;
    listed.records.emplace_back(record_in(path)).file = file;
  }
}

std::vector<fs::path> files_under(const fs::path& path) {
  if (!fs::is_directory(path))
    return fs::exists(path) ? std::vector{path} : std::vector<fs::path>{};
  std::vector<fs::path> files;
  for (const fs::directory_entry& entry :
       fs::recursive_directory_iterator(path, fs::directory_options::skip_permission_denied)) {
    std::error_code gone;
    if (entry.is_regular_file(gone)) files.push_back(entry);
  }
  std::ranges::sort(files);
  return files;
}

bool has_generated_name(const fs::path& path) {
  const std::string name = path.filename();
  return (name.size() == 16 || name.size() == 40) &&
         name.find_first_not_of("0123456789abcdef") == std::string::npos;
}

std::string read_input(const fs::path& path) {
  std::ifstream file(path, std::ios::binary);
  if (!file || fs::is_directory(path))
    throw InputError(fmt::format("cannot read {}", path.string()));
  std::string input(max_input_bytes, '\0');
  file.read(input.data(), max_input_bytes);
  if (file.bad()) throw InputError(fmt::format("cannot read {}", path.string()));
  return input.substr(0, file.gcount());
}

}  // namespace tenure::fuzz

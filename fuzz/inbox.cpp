#include "tenure/fuzz/inbox.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "tenure/properties/search/files.hpp"
#include "tenure/properties/worker/autopsy.hpp"

namespace tenure::fuzz {

namespace fs = std::filesystem;

namespace {

// A name that starts with a dot is no input.
fs::path account_of(const fs::path& input) {
  return input.parent_path() / fmt::format(".{}.json", input.filename().string());
}

// An input's name says whether it has surely failed.
std::string_view prefix_of(const Sighting& sighting) {
  if (!sighting.certain) return "timeout-";
  return sighting.violation.rule == Rule::crash ? "crash-" : "violation-";
}

std::optional<Violation> read_account(const fs::path& path) try {
  const auto json = nlohmann::json::parse(std::ifstream(path));
  for (std::size_t rule = 0; rule < rule_count; ++rule) {
    if (json.at("rule").get<std::string>() != name_of(static_cast<Rule>(rule))) continue;
    return Violation{.rule = static_cast<Rule>(rule),
                     .what = json.at("about"),
                     .expected = json.at("expected"),
                     .actual = json.at("actual"),
                     .reasons = json.at("because"),
                     .frame = json.at("frame"),
                     .step = json.at("step"),
                     .output = json.value("output", "")};
  }
  return std::nullopt;
} catch (const nlohmann::json::exception&) {
  return std::nullopt;
}

}  // namespace

Inbox::Inbox(fs::path folder, const std::vector<std::string>& ignored)
    : folder_(std::move(folder)) {
  for (const std::string& signature : ignored) ignored_.try_emplace(signature);
}

bool Inbox::post(const Sighting& sighting) {
  const std::scoped_lock lock(mutex_);
  const Violation& violation = sighting.violation;
  if (is_stall(violation) && !false_stalls_) false_stalls_ = 0;
  if (ignores(violation)) return true;
  const std::string name =
      fmt::format("{}{:016x}", prefix_of(sighting),
                  std::hash<std::string>{}(violation.signature() + sighting.input));
  add(name, sighting.input, sighting.certain ? std::optional(violation) : std::nullopt);
  posted_.insert(folder_ / name);
  return sighting.certain || true_stalls_.contains(violation.signature());
}

void Inbox::add(const std::string& name, std::string_view content,
                const std::optional<Violation>& seen) const {
  if (seen) {
    const nlohmann::json json{{"rule", name_of(seen->rule)}, {"about", seen->what},
                              {"expected", seen->expected},  {"actual", seen->actual},
                              {"because", seen->reasons},    {"frame", seen->frame},
                              {"step", seen->step},          {"output", seen->output}};
    write_file(account_of(folder_ / name),
               json.dump(2, ' ', false, nlohmann::json::error_handler_t::replace));
  }
  write_file(folder_ / name, content);
}

std::vector<fs::path> Inbox::waiting() const {
  std::vector<fs::path> inputs;
  if (!fs::exists(folder_)) return inputs;
  for (const fs::path& path : fs::directory_iterator(folder_)) {
    if (!path.filename().string().starts_with('.')) inputs.push_back(path);
  }
  std::ranges::sort(inputs);
  return inputs;
}

std::optional<Violation> Inbox::seen(const fs::path& input) {
  if (auto violation = read_account(account_of(input))) return violation;
  const std::string name = input.filename();
  if (!name.starts_with("violation-") && !name.starts_with("crash-")) return std::nullopt;
  return Violation{Rule::crash, "the subject",
                   "to pass",   "a failure in the fuzzer, and none in a fresh process",
                   {},          "flaky"};
}

bool Inbox::is_crowded() const {
  const std::scoped_lock lock(mutex_);
  return posted_.size() >= 2;
}

void Inbox::done(const fs::path& input, const std::optional<Violation>& failure) {
  const std::scoped_lock lock(mutex_);
  fs::remove(input);
  fs::remove(account_of(input));
  if (failure && is_stall(*failure)) expect_stalls(*failure);
  if (posted_.erase(input) != 0 && !failure && false_stalls_) ++*false_stalls_;
}

bool Inbox::ignores(const Violation& violation) {
  const std::scoped_lock lock(mutex_);
  const auto count = ignored_.find(violation.signature());
  return count != ignored_.end() && ++count->second != 0;
}

std::map<std::string, std::uint64_t> Inbox::ignored() const {
  const std::scoped_lock lock(mutex_);
  return ignored_;
}

std::optional<unsigned> Inbox::false_stalls() const {
  const std::scoped_lock lock(mutex_);
  return false_stalls_;
}

void Inbox::expect_stalls(const Violation& like) {
  const std::scoped_lock lock(mutex_);
  true_stalls_.insert(like.signature());
  if (!false_stalls_) false_stalls_ = 0;
}

}  // namespace tenure::fuzz

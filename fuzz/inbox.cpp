#include "tenure/fuzz/inbox.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

#include "tenure/properties/search/counterexample.hpp"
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
                     .step = json.at("step")};
  }
  return std::nullopt;
} catch (const nlohmann::json::exception&) {
  return std::nullopt;
}

}  // namespace

bool Inbox::post(const Sighting& sighting) {
  const std::scoped_lock lock(mutex_);
  const bool stalled = is_stall(sighting.violation);
  if (stalled && !false_stalls_) false_stalls_ = 0;
  Kind& kind = kinds_[sighting.violation.signature()];
  const bool failed = sighting.certain || kind.explained;
  // Two bugs may share a signature, so more are looked at. Stalls take too long for that.
  const bool is_dear = stalled || is_leak(sighting.violation);
  const auto now = std::chrono::steady_clock::now();
  const bool enough = kind.explained && (is_dear || now < kind.next);
  if (enough || !kind.waiting.empty()) return failed;

  const std::string name =
      fmt::format("{}{:016x}", prefix_of(sighting),
                  std::hash<std::string>{}(sighting.violation.signature() + sighting.input));
  add(name, sighting.input, sighting.certain ? std::optional(sighting.violation) : std::nullopt);
  kind.waiting = folder_ / name;
  constexpr std::uint64_t eagerly = 64;
  kind.next = now + std::chrono::seconds(++kind.posted < eagerly ? 0 : 1);
  return failed;
}

void Inbox::add(const std::string& name, std::string_view content,
                const std::optional<Violation>& seen) const {
  if (seen) {
    const nlohmann::json json{{"rule", name_of(seen->rule)}, {"about", seen->what},
                              {"expected", seen->expected},  {"actual", seen->actual},
                              {"because", seen->reasons},    {"frame", seen->frame},
                              {"step", seen->step}};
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

bool Inbox::is_explained(const Violation& seen) const {
  const std::scoped_lock lock(mutex_);
  const auto kind = kinds_.find(seen.signature());
  return kind != kinds_.end() && kind->second.explained;
}

void Inbox::done(const fs::path& input, bool failed) {
  const std::scoped_lock lock(mutex_);
  fs::remove(input);
  fs::remove(account_of(input));
  for (auto& [signature, kind] : kinds_) {
    if (kind.waiting != input) continue;
    kind.waiting.clear();
    kind.explained |= failed;
    if (!failed && false_stalls_) ++*false_stalls_;
  }
}

std::optional<unsigned> Inbox::false_stalls() const {
  const std::scoped_lock lock(mutex_);
  return false_stalls_;
}

void Inbox::expect_stalls() {
  const std::scoped_lock lock(mutex_);
  if (!false_stalls_) false_stalls_ = 0;
}

}  // namespace tenure::fuzz

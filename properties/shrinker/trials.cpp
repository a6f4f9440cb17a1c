#include "tenure/properties/shrinker/trials.hpp"

#include <algorithm>

#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure {
namespace {

std::size_t key_of(const Scenario& scenario) {
  std::size_t key = std::hash<std::string>{}(format_scenario({scenario.settings}));
  for (const Statement& s : scenario.statements) {
    const std::array<std::uint64_t, 16> fields{static_cast<std::uint64_t>(s.op),
                                               static_cast<std::uint64_t>(s.space),
                                               static_cast<std::uint64_t>(s.weakness),
                                               raw(s.target),
                                               raw(s.source),
                                               raw(s.key),
                                               s.target_index,
                                               s.source_index,
                                               s.stride,
                                               static_cast<std::uint64_t>(s.shape.kind),
                                               s.shape.refs,
                                               s.shape.bytes,
                                               static_cast<std::uint64_t>(s.word),
                                               s.amount,
                                               static_cast<std::uint64_t>(s.setting),
                                               key};
    key = std::hash<std::string_view>{}(
        {reinterpret_cast<const char*>(fields.data()), sizeof fields});
  }
  return key;
}

}  // namespace

// NOLINTBEGIN(misc-no-recursion): each time with fewer statements
std::optional<Finding> Trials::fails(Scenario scenario) {
  std::size_t next = 0;
  return first_to_fail([&](std::size_t) { return std::move(scenario); }, next, 1,
                       [] { return true; });
}

std::optional<Finding> Trials::first_to_fail(const Candidates& candidates, std::size_t& next,
                                             std::size_t end,
                                             const std::function<bool()>& goes_on) {
  std::vector<Scenario> batch;
  std::vector<std::pair<std::size_t, std::size_t>> labels;  // the number and the key of each
  for (std::size_t unmade = next; goes_on();) {
    for (; batch.size() < options_.jobs && unmade < end; ++unmade) {
      std::optional<Scenario> scenario = candidates(unmade);
      if (!scenario || !is_valid(scenario->settings) ||
          count_steps(scenario->statements) > most_steps_)
        continue;
      const std::size_t key = key_of(*scenario);
      if (const auto known = tried_.find(key); known != tried_.end() && !known->second) continue;
      labels.emplace_back(unmade, key);
      batch.push_back(std::move(*scenario));
    }
    if (batch.empty()) break;
    std::vector<Verdict> verdicts =
        tried_.contains(labels.front().second) ? std::vector<Verdict>(1) : test_(batch, fuel_);
    for (std::size_t i = 0; i < verdicts.size() && (i == 0 || goes_on()); ++i) {
      next = labels[i].first;
      if (auto found = judge(std::move(batch[i]), labels[i].second, std::move(verdicts[i])))
        return found;
    }
    batch.erase(batch.begin(), batch.begin() + std::ssize(verdicts));
    labels.erase(labels.begin(), labels.begin() + std::ssize(verdicts));
  }
  return std::nullopt;
}

std::optional<Finding> Trials::judge(Scenario scenario, std::size_t key, Verdict verdict) {
  if (const auto known = tried_.find(key); known != tried_.end()) {
    if (!known->second) return std::nullopt;
    return Finding{std::move(scenario), *known->second};
  }
  ++effort_.attempts;
  effort_.work += work_of(scenario, verdict, profile_) + options_.work_per_attempt;
  if (verdict.violation && verdict.violation->signature() == signature_) {
    // A worker that died could not say what it had skipped.
    if (verdict.violation->rule >= Rule::crash)
      verdict.skipped = unrunnable(scenario, profile_, verdict.violation->step);
    if (!verdict.skipped.empty()) {
      erase_statements(scenario, verdict.skipped);
      tidy(scenario);
      if (auto found = fails(std::move(scenario))) return found;
    } else if (Finding found{std::move(scenario), std::move(*verdict.violation)};
               !options_.shuns || !options_.shuns(found)) {
      tried_.emplace(key, found.violation);
      return found;
    }
  }
  tried_.emplace(key, std::nullopt);
  return std::nullopt;
}
// NOLINTEND(misc-no-recursion)

std::uint64_t work_of(const Scenario& scenario, const Verdict& verdict, const Profile& profile) {
  constexpr std::uint64_t steps_per_microsecond = 4;
  const std::uint64_t steps = verdict.violation ? verdict.violation->step : 0;
  std::uint64_t work =
      50 + scenario.statements.size() + std::max(verdict.work, 2 * steps) / steps_per_microsecond;
  if (profile.claims != 0) work += capacities(scenario.settings).total() / (16 * kib);
  if (profile.has(TENURE_IS_JVM)) work += 200'000;
  if (verdict.violation && verdict.violation->rule >= Rule::hang) work += 100'000;
  if (verdict.violation && verdict.violation->rule == Rule::crash) work += work_to_start_a_process;
  return work;
}

}  // namespace tenure

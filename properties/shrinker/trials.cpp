#include "tenure/properties/shrinker/trials.hpp"

#include <algorithm>
#include <utility>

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
std::optional<Failure> Trials::fails(Scenario scenario, Work fuel) {
  std::optional<Scenario> only = std::move(scenario);
  return first_to_fail([&] { return std::exchange(only, std::nullopt); }, fuel);
}

std::optional<Failure> Trials::first_to_fail(const Candidates& next, Work fuel) {
  struct Label {
    std::size_t number;
    std::size_t key;
  };
  std::vector<Scenario> batch;
  std::vector<Label> labels;
  for (std::size_t number = 0;;) {
    while (batch.size() < options_.jobs) {
      std::optional<Scenario> scenario = next();
      if (!scenario) break;
      const Label label{number++, key_of(*scenario)};
      if (tried_.contains(label.key) || !is_valid(scenario->settings)) continue;
      labels.push_back(label);
      batch.push_back(std::move(*scenario));
    }
    if (batch.empty()) return std::nullopt;
    std::vector<Verdict> verdicts = test_(batch, fuel);
    for (std::size_t i = 0; i < verdicts.size(); ++i) {
      if (!tried_.insert(labels[i].key).second) continue;
      if (auto failure = judge(std::move(batch[i]), std::move(verdicts[i]), fuel)) {
        failure->number = labels[i].number;
        return failure;
      }
    }
    batch.erase(batch.begin(), batch.begin() + std::ssize(verdicts));
    labels.erase(labels.begin(), labels.begin() + std::ssize(verdicts));
  }
}

std::optional<Failure> Trials::judge(Scenario scenario, Verdict verdict, Work fuel) {
  if (!verdict.violation || verdict.violation->signature() != signature_) return std::nullopt;
  // A worker that died could not say what it had skipped.
  if (verdict.violation->rule >= Rule::crash)
    verdict.skipped = unrunnable(scenario, profile_, verdict.violation->step);
  if (!verdict.skipped.empty()) {
    erase_statements(scenario, verdict.skipped);
    tidy(scenario);
    return fails(std::move(scenario), fuel);
  }
  Failure failure{{std::move(scenario), std::move(*verdict.violation)}, verdict.work};
  if (options_.shuns && options_.shuns(failure.finding)) return std::nullopt;
  return failure;
}
// NOLINTEND(misc-no-recursion)

}  // namespace tenure

#include "tenure/properties/shrinker/order.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>
#include <utility>

namespace tenure {
namespace {

auto statements_key(const Scenario& scenario) {
  std::vector<int> ranks;
  ranks.reserve(scenario.statements.size());
  for (const Statement& statement : scenario.statements)
    ranks.push_back(form_of(statement.op).rank);
  return std::tuple(ranks.size(), std::reduce(ranks.begin(), ranks.end()), ranks);
}

std::size_t count_settings(const Settings& settings) {
  const auto is_tuned = [&](const TuningRow& row) {
    return row.field.get(settings.tuning) != row.field.get(default_tuning(settings.policy));
  };
  const std::array unusual{
      settings.policy != default_policy(),
      std::ranges::find(presets(), settings.policy) == presets().end(),
      settings.heap.has_value() || settings.sizing != Sizing{},
      !settings.heap && settings.sizing != Sizing{},
      settings.resident != 0,
  };
  return std::ranges::count(unusual, true) + std::ranges::count_if(tuning_rows, is_tuned) +
         settings.history.size();
}

std::uint64_t sum_of_numbers(const Scenario& scenario) {
  const Settings& settings = scenario.settings;
  std::uint64_t sum = capacities(settings).total() + settings.resident +
                      settings.tuning.pretenure_bytes + settings.tuning.max_threshold +
                      std::reduce(settings.history.begin(), settings.history.end());
  for (const Statement& each : scenario.statements) {
    sum += std::uint64_t{each.shape.refs} * 4 + each.shape.bytes +
           static_cast<std::uint64_t>(each.shape.kind) * 16 + each.source_index +
           each.target_index + each.stride + each.amount + (each.source != no_variable ? 1 : 0) +
           (each.target != no_variable ? 1 : 0) + (is_beyond_policy(each) ? 64 : 0);
  }
  return sum;
}

}  // namespace

bool is_simpler(const Scenario& a, const Scenario& b) {
  if (a.statements.size() != b.statements.size()) return a.statements.size() < b.statements.size();
  const auto key = [](const Scenario& scenario) {
    return std::tuple(statements_key(scenario), count_steps(scenario.statements),
                      count_settings(scenario.settings), scenario.variables.size(),
                      sum_of_numbers(scenario));
  };
  return key(a) < key(b);
}

}  // namespace tenure

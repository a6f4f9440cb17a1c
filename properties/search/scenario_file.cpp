#include "tenure/properties/search/scenario_file.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tenure {

ScenarioFile read_scenario_file(const std::string& path, const std::optional<Policy>& forced,
                                const Profile& profile) {
  PolicyChoice policy{.forced = forced,
                      .may_have_tlabs = profile.name.empty() || profile.has_tlabs()};
  if (profile.policy) policy.fallback = *profile.policy;
  Source source = read_source(path);
  java::Reading reading = java::read_run(source, policy);
  ScenarioFile file{std::move(source), std::move(reading.scenario), std::move(reading.java)};
  if (const auto obstacle = profile.obstacle(file.scenario.settings)) {
    throw InputError(fmt::format("{}: {}", file.source.name, *obstacle));
  }
  return file;
}

std::optional<std::string> start_up_note(const ScenarioFile& file, const Verdict& verdict) {
  const Settings& asked = file.scenario.settings;
  const bool started = verdict.capacities.eden != 0;
  if (!started || (verdict.resident == asked.resident && verdict.history == asked.history))
    return std::nullopt;
  return fmt::format("{}: using the JVM's own `resident {}`{}", file.source.name, verdict.resident,
                     verdict.history.empty()
                         ? ""
                         : fmt::format(" and `history {}`", fmt::join(verdict.history, " ")));
}

}  // namespace tenure

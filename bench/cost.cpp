// What the harness costs: a checked run, against the same steps on the subject alone.
#include <fmt/format.h>

#include <cstring>
#include <ctime>
#include <stdexcept>

#include "comparisons.hpp"
#include "plain_cases.hpp"
#include "tenure/properties/checker/checker.hpp"
#include "tenure/properties/worker/subjects.hpp"

namespace tenure::bench {
namespace {

template <class Work>
std::function<double()> cpu_seconds_of(Work work) {
  return [work] {
    const std::clock_t start = std::clock();
    work();
    return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  };
}

void measure_cost(Report& report, const std::string& name, std::uint64_t cases) {
  tenure_subject subject = whole(*load_library(find_subject(name)));
  subject.traits &= ~std::uint32_t{TENURE_PACED};  // Lua 5.4.4 breaks its pace, which ends a case
  const Plan plan{.profile = profile_of(&subject), .sizes = HeapSizes::tiny};
  std::vector<Scenario> played;
  Tally tally;
  for (std::uint64_t index = 0; index < cases; ++index) {
    played.push_back(runnable(subject, plain_case(plan, index)));
    check(subject, plan.profile, played.back(), {.tally = &tally});
  }

  const auto checked = [&] {
    for (std::uint64_t index = 0; index < cases; ++index) {
      plain_case(plan, index);  // generating is part of the cost
      check(subject, plan.profile, played[index]);
    }
  };
  const auto alone = [&] {
    std::uint64_t failures = 0;
    for (const Scenario& scenario : played) failures += play_alone(subject, scenario);
    if (failures == tally.refusals) return;
    throw std::runtime_error(fmt::format("{} allocations fail on {} alone, and {} when checked",
                                         failures, name, tally.refusals));
  };
  const std::vector<Samples> times =
      interleave({cpu_seconds_of(checked), cpu_seconds_of(alone)}, report.rounds);
  const Spread cost = report.figure("cost." + name, ratios(times[0], times[1]));
  report.say(fmt::format("A checked run to {} alone ({:.0f} ns a step): {}", name,
                         spread_of(times[1]).median * 1e9 / static_cast<double>(tally.steps),
                         to_string(cost)));
}

}  // namespace

void harness_cost(Report& report) {
  for (const auto& [name, cases] : {std::pair("heap", 4000), {"lua", 500}, {"mruby:ample", 500}}) {
    const std::string_view library(name, std::strcspn(name, ":"));
    if (std::ranges::count(subject_names(), library) != 0) {
      measure_cost(report, name, cases);
    } else {
      report.say(fmt::format("This build has no subject {}.", name));
    }
  }
}

}  // namespace tenure::bench

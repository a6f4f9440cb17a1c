#include "tenure/properties/generator/scenarios.hpp"

#include <algorithm>

#include "tenure/properties/checker/reuse.hpp"
#include "tenure/properties/generator/moves.hpp"
#include "tenure/properties/subject/check_plan.hpp"

namespace tenure {

Case generate_short_case(const Plan& plan, Dice& dice, int size) {
  using namespace generator;
  const Profile& profile = plan.profile;
  const auto share = static_cast<std::uint64_t>(std::clamp(size, 0, 100));
  Settings settings = generate_settings(plan, dice);
  const Bytes built_in = profile.fixed_capacities.total();
  const bool churns = has_bounded_memory(profile) && share > 50 &&
                      dice.one_in(profile.has(TENURE_IS_JVM) ? 20 : 200 + built_in / (128 * kib));
  if (churns && settings.heap && profile.fixed_capacities.old == 0) settings.heap->old = mib;
  const std::uint64_t steps =
      1 + (settings.heap ? dice.scaled(32, 400) : dice.scaled(24, 160)) * share / 100;

  // Filling a heap that is built in is as dear as that is large. So most cases for a large one are
  // written as if it were small, and still run on all of it.
  Settings modelled = settings;
  const std::uint64_t rarity = built_in / (profile.claims != 0 ? mib : 256 * kib);
  if (rarity > 1 && settings.heap && !churns && !dice.one_in(rarity))
    modelled.heap = draw_capacities(settings, profile, !dice.one_in(4), dice);

  const Builder::Variables variables{.common = static_cast<std::uint32_t>(dice.scaled(3, 24)),
                                     .spare = dice.one_in(8) ? 33U : 0U};
  Builder b(std::move(modelled), plan, dice, variables,
            churns ? capabilities_that_end(Check::bounded_memory, profile) : 0);
  // One move may make a long loop, which a small size cuts short.
  b.within(16 + share * share * share, [&] {
    open_runtime(b);
    if (churns) churn(b, 4 * (b.capacities().total() + 8 * mib));
    if (profile.follows_model() && steps > 16 && dice.one_in(profile.has(TENURE_IS_JVM) ? 6 : 64))
      jam_survivor_spaces(b);
    while (b.steps() < steps) {
      const bool aims_at_tlab = settings.tuning.use_tlab && dice.one_in(4);
      aims_at_tlab ? aim_at_tlab(b) : improvise(b);
    }
    close_runtime(b);
  });
  Case made = std::move(b).finish();
  made.scenario.settings = std::move(settings);
  return made;
}

Case generate_case(const Plan& plan, std::uint64_t seed, std::uint64_t index) {
  const Profile& profile = plan.profile;
  // Short cases have more to show where there is a whole policy, or a runtime's many statements.
  const bool is_runtime = profile.can(Capability::steps) || profile.can(Capability::weak_entries) ||
                          profile.can(Capability::finalizers);
  const std::uint64_t period =
      profile.has(TENURE_IS_JVM) ? 12 : (profile.follows_model() || is_runtime ? 32 : 8);
  Dice dice(Dice(Dice(seed).next() + index).next());
  const bool is_long = plan.sizes != HeapSizes::tiny && index % period == period - 1;
  const bool aims_at_g1 = profile.has_regions() && index % 2 == 0;
  Case made = is_long      ? generate_long_case(plan, index / period, dice)
              : aims_at_g1 ? generate_g1_case(plan, dice)
                           : generate_short_case(plan, dice);
  add_reuse(made.scenario, profile);
  return made;
}

Scenario improvise_after(const Scenario& scenario, std::size_t count, const Plan& plan,
                         Dice& dice) {
  const auto variables = std::max<std::size_t>(scenario.variables.size() + 1, dice.scaled(3, 24));
  generator::Builder b(scenario.settings, plan, dice, {static_cast<std::uint32_t>(variables)});
  b.write_all(std::span(scenario.statements).first(count));
  for (std::uint64_t moves = dice.scaled(1, 24); moves > 0; --moves) improvise(b);
  return std::move(b).finish().scenario;
}

}  // namespace tenure

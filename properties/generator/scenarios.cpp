#include "tenure/properties/generator/scenarios.hpp"

#include "tenure/properties/checker/reuse.hpp"
#include "tenure/properties/generator/author.hpp"
#include "tenure/properties/subject/check_plan.hpp"

namespace tenure {

Case generate_short_case(const Plan& plan, Dice& dice) {
  const Profile& profile = plan.profile;
  Settings settings = generate_settings(plan, dice);
  const Bytes built_in = profile.fixed_capacities.total();
  const bool churns = profile.has(TENURE_RECLAIMS) && !profile.follows_model() &&
                      dice.one_in(profile.has(TENURE_IS_JVM) ? 20 : 200 + built_in / (128 * kib));
  if (churns && settings.heap && profile.fixed_capacities.old == 0) settings.heap->old = mib;
  const std::uint64_t steps = settings.heap ? dice.scaled(32, 400) : dice.scaled(24, 160);

  // Filling a heap that is built in is as dear as that is large. So most cases for a large one are
  // written as if it were small, and still run on all of it.
  Settings modelled = settings;
  const std::uint64_t rarity = built_in / (profile.claims != 0 ? mib : 256 * kib);
  if (rarity > 1 && settings.heap && !churns && !dice.one_in(rarity))
    modelled.heap = draw_capacities(settings, profile, !dice.one_in(4), dice);

  Author author(std::move(modelled), plan, dice, 0,
                churns ? capabilities_that_end(Check::bounded_memory, profile) : 0);
  author.open_runtime();
  if (churns) author.churn();
  if (profile.follows_model() && dice.one_in(profile.has(TENURE_IS_JVM) ? 6 : 64)) {
    author.jam_survivor_spaces();
  }
  while (author.steps() < steps) author.improvise();
  author.close_runtime();
  Case made = std::move(author).finish();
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
  Case made =
      is_long ? generate_long_case(plan, index / period, dice) : generate_short_case(plan, dice);
  add_reuse(made.scenario, profile);
  return made;
}

Scenario improvise_after(const Scenario& scenario, std::size_t count, const Plan& plan,
                         Dice& dice) {
  Author author(scenario.settings, plan, dice, scenario.variables.size() + 1);
  author.add_all(std::span(scenario.statements).first(count));
  for (std::uint64_t moves = dice.scaled(1, 24); moves > 0; --moves) author.improvise();
  return std::move(author).finish().scenario;
}

}  // namespace tenure

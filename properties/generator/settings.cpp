#include <algorithm>

#include "tenure/model/serial/rules.hpp"
#include "tenure/properties/generator/scenarios.hpp"

namespace tenure {
namespace {

Policy draw_policy(const Plan& plan, Dice& dice) {
  if (plan.policy) return *plan.policy;
  if (plan.profile.policy) return *plan.profile.policy;
  const auto any_preset = [&] { return presets()[dice.below(presets().size())]; };
  // Four presets have nearly the same rules, so the two others get a larger share.
  Policy policy = dice.one_in(3) ? dice.pick({presets().front(), presets().back()}) : any_preset();
  if (!dice.one_in(10)) return policy;
  for (const RuleRow& rule : rule_rows) {
    if (!rule.code.is_in(binary::newest_format) || rule.collector != policy.collector) continue;
    rule.field.set(policy.rules, rule.variants[dice.below(rule.variants.size())].value);
  }
  return policy;
}

Capacities with_built_in(Capacities sizes, const Profile& profile) {
  const Bytes unit = std::max(word_bytes, profile.layout.alignment);
  for (const auto space : {&Capacities::eden, &Capacities::survivor, &Capacities::old}) {
    if (const Bytes fixed = profile.fixed_capacities.*space) sizes.*space = round_up(fixed, unit);
  }
  return sizes;
}

void draw_sizing(Settings& settings, const Policy& subjects, const Profile& profile, Dice& dice) {
  // A real JVM must get through its start-up with no minor collection.
  const bool real = profile.has(TENURE_IS_JVM);
  while (true) {
    Sizing& sizing = settings.sizing = {};
    if (dice.one_in(8)) return;
    sizing.heap = dice.between(real ? 8 : 4, 24) * mib;
    sizing.young = dice.between(sizing.heap / 8, sizing.heap * 7 / 8) / kib * kib;
    sizing.survivor_ratio = dice.pick({8U, 8U, 6U, 4U, 3U, 2U, 1U, 30U});
    if (dice.one_in(4)) {
      sizing.young.reset();
      sizing.new_ratio = dice.pick({1U, 2U, 3U});
    }
    Settings theirs = settings;
    theirs.policy = subjects;
    const Capacities sizes = capacities(settings);
    const bool starts = sizes.eden >= 3 * mib && sizes.old >= profile.resident + mib;
    const bool takes_ratio = sizing.survivor_ratio <= sizing.heap / space_grain(subjects);
    if (sizes == capacities(theirs) && takes_ratio && (starts || !real)) return;
  }
}

// Only flags that the subject's own policy takes too.
void draw_tuning(Settings& settings, const Policy& subjects, const Profile& profile, Dice& dice) {
  const auto both_take = [&](std::string_view flag) {
    const Need& need = tuning_rows.at(tuning_index(flag)).need;
    return need.is_met(settings.policy) && need.is_met(subjects);
  };
  const Capacities sizes = capacities(settings);
  Tuning& tuning = settings.tuning;

  const std::uint32_t highest =
      std::min(settings.policy.dialect.highest_threshold, subjects.dialect.highest_threshold);
  tuning.max_threshold =
      dice.pick({15U, 15U, highest, highest, 0U, 1U, 1U, 2U, 3U, dice.below(16U)});
  if (tuning.max_threshold > max_age && dice.one_in(3)) {
    tuning.never_tenure = both_take("NeverTenure");
  }
  if (dice.one_in(2)) tuning.target_survivor_percent = dice.pick({0U, 100U, 90U, dice.below(101U)});
  if (dice.one_in(3) && (profile.claims == 0 || (profile.claims & TENURE_PRETENURE) != 0)) {
    const Bytes least = profile.has(TENURE_NO_MINOR_ON_REQUEST) ? sizes.eden / 16 : 32;
    tuning.pretenure_bytes =
        dice.one_in(32) ? dice.below(Bytes{32}) : dice.scaled(least, sizes.eden + sizes.eden / 4);
    if (dice.one_in(2)) tuning.pretenure_bytes = round_down(tuning.pretenure_bytes, word_bytes);
  }
  if (both_take("HandlePromotionFailure")) {
    tuning.handle_promotion_failure = !dice.one_in(4);
  }
  if (both_take("PromotedPadding")) {
    if (dice.one_in(4)) tuning.average_weight_percent = dice.pick({0U, 100U, dice.below(101U)});
    if (dice.one_in(3)) tuning.promoted_padding = dice.pick({0U, 0U, 1U, dice.below(10U)});
  }
  if (both_take("MarkSweepDeadRatio")) {
    if (dice.one_in(2)) tuning.dead_wood_percent = dice.pick({0U, 1U, 20U, 100U, dice.below(101U)});
    if (dice.one_in(4)) tuning.always_compact_count = dice.pick({1U, 2U, 3U, 100U});
  }
  if (both_take("UseAdaptiveSizePolicy")) {
    // It ends the model after five collections, so few cases have it.
    tuning.adaptive = dice.one_in(8);
    if (tuning.adaptive && dice.one_in(2))
      tuning.initial_threshold = dice.below(std::min(tuning.max_threshold, 3U) + 1);
    if (dice.one_in(4)) tuning.compaction_interval = dice.below(4U);
  }
}

void draw_start(Settings& settings, const Profile& profile, Dice& dice) {
  if (profile.has(TENURE_IS_JVM)) {
    settings.resident = profile.resident;
    settings.history = profile.history;
    // A start-up that fills half of Eden would have resized the TLAB.
    settings.tuning.use_tlab =
        profile.has_tlabs() && capacities(settings).eden >= 4 * mib && dice.one_in(2);
    if (settings.tuning.use_tlab && dice.one_in(4))
      settings.startup = round_down(dice.scaled(16, most_startup(settings)), word_bytes);
    return;
  }
  if (!profile.follows_model()) return;
  const Capacities sizes = capacities(settings);
  const Bytes unit = std::max(word_bytes, profile.layout.alignment);
  if (dice.one_in(3)) settings.resident = round_down(dice.scaled(unit, sizes.old * 3 / 4), unit);
  if (!dice.one_in(6)) return;
  settings.history.resize(dice.one_in(16) ? dice.between(9, 120) : dice.between(1, 4));
  for (Bytes& sample : settings.history) {
    sample = dice.one_in(3) ? 0 : round_down(dice.scaled(16, sizes.old), word_bytes);
  }
}

}  // namespace

std::vector<Policy> Plan::policies() const {
  if (policy) return {*policy};
  if (profile.policy) return {*profile.policy};
  return {presets().begin(), presets().end()};
}

Capacities draw_capacities(const Settings& settings, const Profile& profile, bool tiny,
                           Dice& dice) {
  const Bytes unit = std::max(word_bytes, profile.layout.alignment);
  Capacities sizes;
  sizes.eden = tiny ? dice.scaled(256, 4 * kib) : dice.scaled(4 * kib, 256 * kib);
  sizes.survivor = dice.one_in(8) ? dice.scaled(16, sizes.eden / 4)
                                  : dice.scaled(sizes.eden / 8, sizes.eden * 2);
  sizes.old = dice.scaled(dice.one_in(8) ? sizes.eden / 4 : sizes.eden, sizes.eden * 32);
  // Below this reserve every pause ends in a full collection, and no object ever grows old.
  if (settings.policy.rules.flow == Flow::escalating && !dice.one_in(16))
    sizes.old += serial::old_reserve;
  if (profile.claims == 0) sizes.old += 8 * sizes.eden;

  const Bytes grain = dice.one_in(4) && sizes.survivor >= 512 ? 512 : unit;  // whole cards
  return {round_up(sizes.eden, grain), round_up(sizes.survivor, grain), round_up(sizes.old, grain)};
}

Settings generate_settings(const Plan& plan, Dice& dice, std::optional<Capacities> heap) {
  const Profile& profile = plan.profile;
  Settings settings{.policy = draw_policy(plan, dice)};
  settings.tuning = default_tuning(settings.policy);
  const Policy subjects = profile.policy.value_or(settings.policy);

  const bool mixed = plan.sizes == HeapSizes::mixed && profile.fixed_capacities.eden == 0;
  if (profile.has(TENURE_IS_JVM) || plan.sizes == HeapSizes::jvm ||
      (mixed && !heap && dice.one_in(256))) {
    draw_sizing(settings, subjects, profile, dice);
  } else {
    settings.heap =
        heap ? *heap
             : with_built_in(draw_capacities(settings, profile, !mixed || !dice.one_in(4), dice),
                             profile);
  }
  draw_tuning(settings, subjects, profile, dice);
  draw_start(settings, profile, dice);
  profile.flags.apply_to(settings);
  return settings;
}

}  // namespace tenure

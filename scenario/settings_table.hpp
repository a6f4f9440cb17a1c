// The settings table: every rule with its variants, every preset, and every setting that a policy
// flag gives. The readers, the printers, the binary form, the generator, the mutator and the
// shrinker go by it. docs/architecture.md says how to add a row.
#pragma once

#include "tenure/scenario/table_rows.hpp"

namespace tenure {

// Whose rules a policy varies. The textbook describes Serial.
enum class Collector : std::uint8_t { serial, parallel, g1 };

enum class Pretenure : std::uint8_t { above, at_least };
inline constexpr auto pretenure_variants = std::to_array<Variant>({
    {Pretenure::above, "above", {0}},
    {Pretenure::at_least, "at-least", {1}},
});

enum class DynamicAge : std::uint8_t { single, cumulative, off };
inline constexpr auto dynamic_age_variants = std::to_array<Variant>({
    {DynamicAge::single, "single", {0}},
    {DynamicAge::cumulative, "cumulative", {1}},
    {DynamicAge::off, "off", {2}},
});

// `mean` compares with > and obeys HandlePromotionFailure; `padded` compares with >=.
enum class Guarantee : std::uint8_t { mean, padded };
inline constexpr auto guarantee_variants = std::to_array<Variant>({
    {Guarantee::mean, "mean", {0}},
    {Guarantee::padded, "padded", {1}},
});

// What happens when an allocation misses: see model/serial/allocation.cpp.
enum class Flow : std::uint8_t { simple, escalating, direct };
inline constexpr auto flow_variants = std::to_array<Variant>({
    {Flow::simple, "simple", {0}},
    {Flow::escalating, "escalating", {1}},
    {Flow::direct, "direct", {2}},
});

// Whether the survivor spaces trade roles after a failed promotion.
enum class FailedPromotion : std::uint8_t { swap, stay };
inline constexpr auto failed_promotion_variants = std::to_array<Variant>({
    {FailedPromotion::swap, "swap", {0}},
    {FailedPromotion::stay, "stay", {1}},
});

enum class FullAges : std::uint8_t { keep, reset };
inline constexpr auto full_ages_variants = std::to_array<Variant>({
    {FullAges::keep, "keep", {0}},
    {FullAges::reset, "reset", {1}},
});

enum class DeadWood : std::uint8_t { off, on };
inline constexpr auto dead_wood_variants = std::to_array<Variant>({
    {DeadWood::off, "off", {0}},
    {DeadWood::on, "on", {1}},
});

enum class SystemGc : std::uint8_t { minor_first, full_only };
inline constexpr auto system_gc_variants = std::to_array<Variant>({
    {SystemGc::minor_first, "minor-first", {0}},
    {SystemGc::full_only, "full-only", {1}},
});

// `small_old` shrinks the young generation when it would leave old under OldSize.
enum class Geometry : std::uint8_t { plain, small_old };
inline constexpr auto geometry_variants = std::to_array<Variant>({
    {Geometry::plain, "plain", binary::no_code},
    {Geometry::small_old, "small-old", binary::no_code},
});

// Whether Parallel follows a minor collection with a full one when old has less room than the
// average promoted. Updates of JDK 17 and 21 dropped that.
enum class FullAfterMinor : std::uint8_t { never, by_average };
inline constexpr auto full_after_minor_variants = std::to_array<Variant>({
    {FullAfterMinor::never, "never", {0, 3}},
    {FullAfterMinor::by_average, "by-average", {1, 3}},
});

struct Rules {
  Pretenure pretenure;
  DynamicAge dynamic_age;
  Guarantee guarantee;
  Flow flow;
  FailedPromotion failed_promotion;
  FullAges full_ages;
  DeadWood dead_wood;
  SystemGc system_gc;
  Geometry geometry;
  FullAfterMinor full_after_minor = FullAfterMinor::never;

  bool operator==(const Rules&) const = default;
};

inline constexpr std::array rule_rows{
    rule_row<&Rules::pretenure, pretenure_variants>("pretenure", {0}),
    rule_row<&Rules::dynamic_age, dynamic_age_variants>("dynamic-age", {1}),
    rule_row<&Rules::guarantee, guarantee_variants>("guarantee", {2}),
    rule_row<&Rules::flow, flow_variants>("flow", {3}),
    rule_row<&Rules::failed_promotion, failed_promotion_variants>("failed-promotion", {4}),
    rule_row<&Rules::full_ages, full_ages_variants>("full-ages", {5}),
    rule_row<&Rules::dead_wood, dead_wood_variants>("dead-wood", {6}),
    rule_row<&Rules::system_gc, system_gc_variants>("system-gc", {7}),
    // It only turns flags into capacities, and the binary form holds capacities.
    rule_row<&Rules::geometry, geometry_variants>("geometry", binary::no_code),
    rule_row<&Rules::full_after_minor, full_after_minor_variants>("full-after-minor", {8, 3},
                                                                  Collector::parallel),
};
static_assert(sizeof(Rules) == rule_rows.size(), "a rule has no row");
static_assert(binary::is_well_numbered(rule_rows));

// What a policy does with a flag that not every policy has.
enum class FlagUse : std::uint8_t { refused, ignored, obeyed };

struct Dialect {
  std::uint32_t highest_threshold;  // of MaxTenuringThreshold
  FlagUse tenure_switches;          // AlwaysTenure and NeverTenure
  FlagUse old_size;
  // From JDK 15 on a timer frees a released monitor, and until then a full collection keeps its
  // object's age. Earlier JVMs free it before each collection.
  bool lazy_unlock;

  bool operator==(const Dialect&) const = default;
};

// One variant of each rule. The named policies are presets of these choices.
struct Policy {
  std::string_view preset;
  Rules rules;
  Dialect dialect;
  std::uint32_t jdk = 0;  // none follows the textbook
  Collector collector = Collector::serial;

  bool operator==(const Policy&) const = default;
};

constexpr Rules textbook_rules{Pretenure::above, DynamicAge::single,    Guarantee::mean,
                               Flow::simple,     FailedPromotion::swap, FullAges::keep,
                               DeadWood::off,    SystemGc::minor_first, Geometry::plain};

constexpr Rules hotspot_rules(Flow flow, FailedPromotion failed_promotion, Geometry geometry) {
  return {
      Pretenure::at_least, DynamicAge::cumulative, Guarantee::padded,   flow,    failed_promotion,
      FullAges::reset,     DeadWood::on,           SystemGc::full_only, geometry};
}

constexpr Rules jdk_8 = hotspot_rules(Flow::escalating, FailedPromotion::swap, Geometry::plain);
constexpr Rules jdk_11 =
    hotspot_rules(Flow::escalating, FailedPromotion::swap, Geometry::small_old);
constexpr Rules jdk_25 = hotspot_rules(Flow::direct, FailedPromotion::stay, Geometry::plain);

// Its flow is its own: see model/parallel/allocation.cpp.
constexpr Policy parallel_policy(std::string_view name, std::uint32_t jdk) {
  const bool until_21 = jdk <= 21;
  const Rules rules{Pretenure::at_least,
                    DynamicAge::off,
                    Guarantee::padded,
                    Flow::simple,
                    FailedPromotion::stay,
                    until_21 ? FullAges::keep : FullAges::reset,
                    DeadWood::on,
                    until_21 ? SystemGc::minor_first : SystemGc::full_only,
                    until_21 && jdk > 8 ? Geometry::small_old : Geometry::plain,
                    jdk <= 11 ? FullAfterMinor::by_average : FullAfterMinor::never};
  const Dialect dialect{jdk == 8 ? 15U : 16U, FlagUse::obeyed,
                        until_21 ? FlagUse::obeyed : FlagUse::refused, jdk > 11};
  return {name, rules, dialect, jdk, Collector::parallel};
}

// G1's own rules are in model/g1. With Serial's, a generator estimates what a case costs.
constexpr Policy g1_policy(std::string_view name, std::uint32_t jdk) {
  const Dialect dialect{jdk == 8 ? 15U : 16U, jdk == 8 ? FlagUse::ignored : FlagUse::obeyed,
                        jdk <= 21 ? FlagUse::obeyed : FlagUse::refused, jdk > 11};
  return {name, jdk_25, dialect, jdk, Collector::g1};
}
constexpr bool is_g1(const Policy& policy) { return policy.collector == Collector::g1; }

struct PresetRow {
  Policy policy;
  binary::Code code;
};

inline constexpr auto preset_rows = std::to_array<PresetRow>({
    {{"textbook", textbook_rules, {15, FlagUse::refused, FlagUse::obeyed, false}}, {1}},
    {{"hotspot-8", jdk_8, {15, FlagUse::ignored, FlagUse::obeyed, false}, 8}, {3}},
    {{"hotspot-11", jdk_11, {16, FlagUse::obeyed, FlagUse::obeyed, false}, 11}, {4}},
    {{"hotspot-17", jdk_11, {16, FlagUse::obeyed, FlagUse::obeyed, true}, 17}, {0}},
    {{"hotspot-21", jdk_11, {16, FlagUse::obeyed, FlagUse::obeyed, true}, 21}, {5}},
    {{"hotspot-25", jdk_25, {16, FlagUse::obeyed, FlagUse::refused, true}, 25}, {2}},
    {parallel_policy("parallel-8", 8), {6, 3}},
    {parallel_policy("parallel-11", 11), {7, 3}},
    {parallel_policy("parallel-17", 17), {8, 3}},
    {parallel_policy("parallel-21", 21), {9, 3}},
    {parallel_policy("parallel-25", 25), {10, 3}},
    {g1_policy("g1-8", 8), binary::no_code},
    {g1_policy("g1-11", 11), binary::no_code},
    {g1_policy("g1-17", 17), binary::no_code},
    {g1_policy("g1-21", 21), binary::no_code},
    {g1_policy("g1-25", 25), binary::no_code},
});
static_assert(binary::is_well_numbered(preset_rows));

// The JVM's policy flags, at their defaults.
struct Tuning {
  std::uint64_t pretenure_bytes = 0;
  std::uint32_t max_threshold = 15;
  bool never_tenure = false;  // max_threshold is 16, and stays in force
  bool handle_promotion_failure = true;
  std::uint32_t target_survivor_percent = 50;
  std::uint32_t average_weight_percent = 10;
  std::uint32_t promoted_padding = 3;
  std::uint32_t dead_wood_percent = 5;
  std::uint32_t always_compact_count = 4;
  bool adaptive = true;
  std::uint32_t initial_threshold = 7;
  std::uint32_t compaction_interval = 20;
  std::uint64_t region_bytes = 0;  // 0 leaves it to G1
  std::uint32_t marking_percent = 45;
  bool use_tlab = false;  // the one default that is not the JVM's

  bool operator==(const Tuning&) const = default;
};

constexpr Tuning default_tuning(const Policy& policy) {
  return policy.collector == Collector::parallel && policy.jdk <= 21
             ? Tuning{.dead_wood_percent = 1}
             : Tuning{};
}

inline constexpr Need needs_parallel{
    [](const Policy& policy) { return policy.collector == Collector::parallel; }};
inline constexpr Need needs_exact_eden{[](const Policy& policy) { return !is_g1(policy); }};
inline constexpr Need needs_tenure_switches{
    [](const Policy& policy) { return policy.dialect.tenure_switches == FlagUse::obeyed; },
    "it is a flag of the hotspot policies"};
inline constexpr Need needs_mean{
    [](const Policy& policy) { return policy.rules.guarantee == Guarantee::mean; },
    "JVMs dropped it in 6u24; `policy textbook` has it"};
inline constexpr Need needs_padded{
    [](const Policy& policy) { return policy.rules.guarantee == Guarantee::padded; },
    "it needs the rule guarantee=padded of the hotspot policies"};
inline constexpr Need needs_dead_wood{
    [](const Policy& policy) { return policy.rules.dead_wood == DeadWood::on; },
    "it needs the rule dead-wood=on of the hotspot policies"};

constexpr std::uint64_t largest_region = 32 << 20;

// clang-format off
inline constexpr auto tuning_rows = std::to_array<TuningRow>({
    {.flag = "PretenureSizeThreshold", .field = field_of<&Tuning::pretenure_bytes, Tuning>,
     .form = TuningRow::Form::size, .most = ~std::uint64_t{0},
     .code = {0}, .most_coded = 32 << 20, .rank = 0},
    {.flag = "MaxTenuringThreshold", .field = field_of<&Tuning::max_threshold, Tuning>,
     .most = 16, .policy_most = &Dialect::highest_threshold, .why_most = " (an age has 4 bits)",
     .code = {1}, .rank = 2},
    {.flag = "NeverTenure", .field = field_of<&Tuning::never_tenure, Tuning>,
     .form = TuningRow::Form::on_off, .most = 1, .need = needs_tenure_switches,
     .code = {2}, .rank = 1},
    {.flag = "HandlePromotionFailure", .field = field_of<&Tuning::handle_promotion_failure, Tuning>,
     .form = TuningRow::Form::on_off, .most = 1, .need = needs_mean,
     .code = {3}, .rank = 3},
    {.flag = "TargetSurvivorRatio", .field = field_of<&Tuning::target_survivor_percent, Tuning>,
     .most = 100,
     .code = {4}, .rank = 4},
    {.flag = "AdaptiveSizePolicyWeight", .field = field_of<&Tuning::average_weight_percent, Tuning>,
     .most = 100, .need = needs_padded,
     .code = {5}, .rank = 5},
    {.flag = "PromotedPadding", .field = field_of<&Tuning::promoted_padding, Tuning>,
     .need = needs_padded,
     .code = {6}, .most_coded = 15, .rank = 6},
    {.flag = "MarkSweepDeadRatio", .field = field_of<&Tuning::dead_wood_percent, Tuning>,
     .most = 100, .need = needs_dead_wood,
     .code = {7}, .rank = 7},
    {.flag = "MarkSweepAlwaysCompactCount", .field = field_of<&Tuning::always_compact_count, Tuning>,
     .least = 1, .need = needs_dead_wood,
     .code = {8}, .most_coded = 128, .rank = 8},
    {.flag = "UseAdaptiveSizePolicy", .field = field_of<&Tuning::adaptive, Tuning>,
     .form = TuningRow::Form::on_off, .most = 1, .need = needs_parallel,
     .code = {9, 3}, .rank = 9},
    {.flag = "InitialTenuringThreshold", .field = field_of<&Tuning::initial_threshold, Tuning>,
     .most = 16, .policy_most = &Dialect::highest_threshold, .need = needs_parallel,
     .code = {10, 3}, .rank = 10},
    {.flag = "HeapMaximumCompactionInterval", .field = field_of<&Tuning::compaction_interval, Tuning>,
     .need = needs_parallel,
     .code = {11, 3}, .most_coded = 127, .rank = 11},
    {.flag = "G1HeapRegionSize", .field = field_of<&Tuning::region_bytes, Tuning>,
     .form = TuningRow::Form::size, .most = largest_region, .need = {is_g1},
     .code = binary::no_code, .rank = 20},
    {.flag = "InitiatingHeapOccupancyPercent", .field = field_of<&Tuning::marking_percent, Tuning>,
     .most = 100, .need = {is_g1},
     .code = binary::no_code, .rank = 21},
    // Only a JVM has TLABs, and a JVM cannot be fuzzed.
    {.flag = "UseTLAB", .field = field_of<&Tuning::use_tlab, Tuning>,
     .form = TuningRow::Form::on_off, .most = 1, .need = needs_exact_eden,
     .code = binary::no_code, .rank = 12},
});
// clang-format on
static_assert(!has_more_members<Tuning>(std::make_index_sequence<tuning_rows.size()>()),
              "a setting has no row");
static_assert(binary::is_well_numbered(tuning_rows));

// The number of rows, if the flag has none.
constexpr std::size_t tuning_index(std::string_view flag) {
  return std::ranges::find(tuning_rows, flag, &TuningRow::flag) - tuning_rows.begin();
}

}  // namespace tenure

#include "tenure/scenario/policy.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>
#include <vector>

#include "tenure/scenario/input_error.hpp"

namespace tenure {
namespace {

constexpr auto all_presets = [] {
  std::array<Policy, preset_rows.size()> all{};
  std::ranges::transform(preset_rows, all.begin(), &PresetRow::policy);
  return all;
}();

template <class Range, class Item>
std::string names_in(const Range& items, std::string_view Item::*name, std::string_view between) {
  std::vector<std::string_view> names(items.size());
  std::ranges::transform(items, names.begin(), name);
  return fmt::to_string(fmt::join(names, between));
}

template <class Range, class Item>
const Item& find_named(const Range& items, std::string_view Item::*name_of, std::string_view name,
                       std::string_view what) {
  const auto found = std::ranges::find(items, name, name_of);
  if (found != items.end()) return *found;
  throw InputError(
      fmt::format("unknown {} '{}': use {}", what, name, names_in(items, name_of, ", ")));
}

void choose_variant(Policy& policy, std::string_view assignment) {
  const std::string_view name = assignment.substr(0, assignment.find('='));
  const RuleRow& rule = find_named(rule_rows, &RuleRow::name, name, "rule");
  if (rule.collector != policy.collector) {
    throw InputError(
        fmt::format("{} is a rule of another collector than {}'s", name, policy.preset));
  }
  const auto variant = std::ranges::find(
      rule.variants, assignment.substr(std::min(name.size() + 1, assignment.size())),
      &Variant::name);
  if (variant == rule.variants.end()) {
    throw InputError(fmt::format("'{}' is no variant: write {}={}", assignment, name,
                                 names_in(rule.variants, &Variant::name, "|")));
  }
  rule.field.set(policy.rules, variant->value);
}

}  // namespace

std::span<const Policy> presets() {
  return {all_presets.begin(),
          std::ranges::find(all_presets, Collector::parallel, &Policy::collector)};
}

const Policy& preset_named(std::string_view name) {
  return find_named(all_presets, &Policy::preset, name, "policy");
}

const Policy& preset_for(Collector collector, std::uint32_t jdk) {
  for (const Policy& preset : all_presets) {
    if (preset.collector == collector && preset.jdk == jdk) return preset;
  }
  throw InputError(fmt::format("no policy has that collector of JDK {}", jdk));
}

const Policy& default_policy() { return preset_named("hotspot-17"); }

const PresetRow& preset_of(const Policy& policy) {
  return preset_rows.at(&preset_named(policy.preset) - all_presets.data());
}

Policy parse_policy(std::string_view text) {
  std::istringstream words{std::string(text)};
  std::string word;
  words >> word;
  Policy policy = preset_named(word);
  while (words >> word) choose_variant(policy, word);
  return policy;
}

std::string to_string(const Policy& policy) {
  const Rules& preset = preset_of(policy).policy.rules;
  std::string text(policy.preset);
  for (const RuleRow& rule : rule_rows) {
    if (rule.field.get(policy.rules) == rule.field.get(preset)) continue;
    text += fmt::format(" {}={}", rule.name, rule.variant_in(policy.rules).name);
  }
  return text;
}

}  // namespace tenure

#include "tenure/scenario/text/flags.hpp"

#include <fmt/ranges.h>

#include <utility>

#include "tenure/scenario/input_error.hpp"
#include "tenure/scenario/text/flag_line.hpp"
#include "tenure/scenario/text/flag_values.hpp"
#include "tenure/scenario/text/idle_flags.hpp"
#include "tenure/scenario/text/numbers.hpp"
#include "tenure/scenario/text/sizing_flags.hpp"

namespace tenure {
namespace text {
namespace {

using Given = decltype(Overrides::tuning);

constexpr std::string_view always_tenure = "AlwaysTenure";  // it has no setting of its own
constexpr std::string_view initial_threshold = "InitialTenuringThreshold";
constexpr std::size_t threshold_row = tuning_index("MaxTenuringThreshold");
constexpr std::size_t never_row = tuning_index("NeverTenure");

const std::vector<std::string_view>& known_flags() {
  static const auto names = [] {
    std::vector<std::string_view> all{always_tenure};
    all.insert(all.end(), sizing_flags.begin(), sizing_flags.end());
    for (const TuningRow& row : tuning_rows) all.push_back(row.flag);
    for (const Assumption& assumption : assumptions) all.push_back(assumption.flag);
    for (const Assumption& assumption : serial_assumptions) all.push_back(assumption.flag);
    all.insert(all.end(), idle_flags.begin(), idle_flags.end());
    all.insert(all.end(), metaspace_flags.begin(), metaspace_flags.end());
    all.insert(all.end(), machine_flags.begin(), machine_flags.end());
    all.insert(all.end(), tlab_flags.begin(), tlab_flags.end());
    all.insert(all.end(), {"-Xss", "-Xint", "-Xmixed"});
    return all;
  }();
  return names;
}

// The flag under its proper name, whatever its letter case was.
Flag identify(Flag flag) {
  const std::string_view typed = std::exchange(flag.name, known_flag(flag.name));
  if (flag.name.empty()) {
    flag.fail(fmt::format("unknown flag '{}': the nearest known one is {}", harmless(typed),
                          nearest(typed, known_flags()).word));
  }
  return flag;
}

void check_assumptions(const Flag& flag, std::span<const Assumption> held, const Policy& policy) {
  const auto found = std::ranges::find(held, flag.name, &Assumption::flag);
  if (found == held.end()) return;
  const Assumption& assumption = *found;
  const char* collector = collector_names.at(static_cast<std::size_t>(policy.collector));
  const auto number = parse_number(assumption.value);
  if (number ? number == parse_number(flag.value)
             : switch_value(flag) == (assumption.value == "true")) {
    return;
  }
  const bool is_collector = flag.name.starts_with("Use") && flag.name.ends_with("GC");
  const std::string modelled =
      number ? fmt::format("{}={}", flag.name, *number)
             : fmt::format("{}{}", assumption.value == "true" ? '+' : '-', flag.name);
  flag.fail(fmt::format(
      "{} is outside the model, which covers the {} collector on a fixed heap, with "
      "compressed references and the usual object headers. It can only tell you about a different "
      "run, with -XX:{} in its place",
      spelling(flag), collector, is_collector ? fmt::format("+Use{}GC", collector) : modelled));
}

std::uint64_t value_of(const Flag& flag, const TuningRow& row, const Policy& policy) {
  switch (row.form) {
    case TuningRow::Form::count:
      return count_value(flag, row.least, most_of(row, policy), row.why_most);
    case TuningRow::Form::size:
      return size_value(flag, row.least, most_of(row, policy));
    case TuningRow::Form::on_off:
      return switch_value(flag) ? 1 : 0;
  }
  return 0;
}

void require(const Need& need, const Flag& flag, const Policy& policy) {
  if (need.is_met(policy) || need.otherwise.empty()) return;
  flag.fail(fmt::format("policy {} has no {}: {}", to_string(policy), flag.name, need.otherwise));
}

// The two flags that work through the threshold. JDK 8 takes them, and then ignores them.
void read_tenuring_flag(const Flag& flag, const Policy& policy, Given& given) {
  const bool ignored = policy.dialect.tenure_switches == FlagUse::ignored;
  if (!ignored) require(tuning_rows[never_row].need, flag, policy);
  const bool on = switch_value(flag);
  if (ignored) return;
  const bool never = flag.name != always_tenure;
  if (on && never && policy.dialect.highest_threshold <= max_age)
    flag.fail(fmt::format("policy {} has no NeverTenure: name a later JDK's", policy.preset));
  if (on && never && policy.dialect.highest_threshold <= max_age) {
    flag.fail(
        fmt::format("policy {} does not model NeverTenure: use a later JDK's", policy.preset));
  }
  // As in a JVM, turning a switch off does not take back the threshold that it set.
  if (on) given[threshold_row] = never ? max_age + 1 : 0;
  if (on || never) given[never_row] = on && never ? 1 : 0;
}

void read_policy_flag(const Flag& flag, const Policy& policy, Given& given) {
  const std::size_t index = tuning_index(flag.name);
  if (index == never_row || flag.name == always_tenure) {
    read_tenuring_flag(flag, policy, given);
  } else if (index < tuning_rows.size()) {
    const TuningRow& row = tuning_rows[index];
    require(row.need, flag, policy);
    const std::uint64_t value = value_of(flag, row, policy);
    if (row.need.is_met(policy)) given[index] = value;
    if (index == threshold_row) given[never_row] = 0;
  }
}

std::string format_flag(const TuningRow& row, std::uint64_t value) {
  switch (row.form) {
    case TuningRow::Form::count:
      return fmt::format("-XX:{}={}", row.flag, value);
    case TuningRow::Form::size:
      return fmt::format("-XX:{}={}", row.flag, format_size(value));
    case TuningRow::Form::on_off:
      return fmt::format("-XX:{}{}", value != 0 ? '+' : '-', row.flag);
  }
  return {};
}

}  // namespace

std::string_view known_flag(std::string_view name) {
  const auto is_it = [&](std::string_view known) { return same_letters(known, name); };
  const auto found = std::ranges::find_if(known_flags(), is_it);
  return found == known_flags().end() ? "" : *found;
}

std::optional<Collector> collector_named(const std::vector<Flag>& flags) {
  std::optional<Collector> named;
  for (const Flag& flag : flags) {
    const std::string_view name = known_flag(flag.name);
    if (!name.starts_with("Use") || !name.ends_with("GC") || !switch_value(flag)) continue;
    if (name == "UseSerialGC") named = Collector::serial;
    if (name.starts_with("UseParallel")) named = Collector::parallel;
    if (name == "UseG1GC") named = Collector::g1;
  }
  return named;
}

Overrides apply_flags(const std::vector<Flag>& flags, Settings& settings) {
  std::vector<Flag> sizing;
  std::optional<Flag> initial;
  Overrides policy_flags;
  const bool parallel = settings.policy.collector == Collector::parallel;
  const bool has_size = settings.heap || find_flag(flags, {"-Xmx", "MaxHeapSize"}) != nullptr;
  const Flag* use_tlab = find_flag(flags, {"UseTLAB"});
  const bool has_tlabs = use_tlab == nullptr || switch_value(*use_tlab);
  for (const Flag& typed : flags) {
    const Flag flag = identify(typed);
    check_assumptions(flag, assumptions, settings.policy);
    check_assumptions(flag, own_assumptions.at(static_cast<std::size_t>(settings.policy.collector)),
                      settings.policy);
    if (std::ranges::count(sizing_flags, flag.name) > 0) sizing.push_back(flag);
    if (std::ranges::count(machine_flags, flag.name) > 0 && !has_size) {
      flag.fail(fmt::format(
          "with {} the heap's size depends on the machine: add -Xmx, which overrides it",
          spelling(flag)));
    }
    if (std::ranges::count(tlab_flags, flag.name) > 0 && has_tlabs) {
      flag.fail(fmt::format(
          "{} is outside the model, whose TLABs have their default tuning: take it out, or add "
          "-XX:-UseTLAB",
          spelling(flag)));
    }
    if (flag.name == initial_threshold) initial = flag;
    read_policy_flag(flag, settings.policy, policy_flags.tuning);
  }
  policy_flags.apply_to(settings);
  // Serial never uses it, but JDK 8 still compares it with the maximum.
  if (initial && (parallel || settings.policy.jdk == 8)) {
    count_value(*initial, 0, settings.tuning.max_threshold, " (MaxTenuringThreshold)");
  }
  Overrides given = apply_sizing_flags(sizing, settings);
  given.tuning = policy_flags.tuning;
  return given;
}

}  // namespace text

Overrides apply_flags(std::string_view flags, Settings& settings) {
  const std::string plain = text::make_plain(flags);
  try {
    std::vector<text::Flag> all;
    text::Scanner in(plain);
    do {
      text::read_flag_line(in, all);
    } while (in.accept('\n') || in.accept(';'));
    Settings changed = settings;
    const Overrides given = text::apply_flags(all, changed);
    settings = std::move(changed);
    return given;
  } catch (const text::Fault& fault) {
    throw InputError(text::explain(fault, "<flags>", flags));
  }
}

std::string format_flags(const Settings& settings) {
  Tuning tuning = settings.tuning;
  if (tuning.never_tenure) tuning.max_threshold = Tuning{}.max_threshold;  // the switch sets it
  // A JVM lowers its default to the maximum, but refuses a higher one that is given.
  if (tuning.initial_threshold != Tuning{}.initial_threshold)
    tuning.initial_threshold = std::min(tuning.initial_threshold, tuning.max_threshold);
  std::vector<std::string> flags;
  if (!settings.heap) flags.push_back(text::format_sizing_flags(settings.sizing));
  for (const TuningRow& row : tuning_rows) {
    const std::uint64_t value = row.field.get(tuning);
    if (value == row.field.get(default_tuning(settings.policy)) ||
        !row.need.is_met(settings.policy))
      continue;
    flags.push_back(text::format_flag(row, value));
  }
  return fmt::to_string(fmt::join(flags, " "));
}

}  // namespace tenure

#include "tenure/scenario/binary/settings_code.hpp"

namespace tenure::binary {
namespace {

constexpr std::size_t most_samples = 15;

// Visits the rows that a format has, in the order of their codes.
template <class Rows>
void each_in(Format format, const Rows& rows, auto visit) {
  for (std::uint32_t number = 0; number < rows.size(); ++number) {
    for (const auto& row : rows) {
      if (row.code.number == number && row.code.is_in(format)) visit(row);
    }
  }
}

template <class Coder>
void code_policy(Coder& coder, Policy& policy) {
  const Rules own = policy.rules;
  policy = choice(coder, preset_rows, preset_of(policy)).policy;
  bool mixed = own != policy.rules;
  coder.number(mixed, 1);
  if (!mixed) return;
  each_in(coder.format(), rule_rows, [&](const RuleRow& rule) {
    if (rule.collector != policy.collector) return;
    rule.field.set(policy.rules, choice(coder, rule.variants, rule.variant_in(own)).value);
  });
}

template <class Coder>
void code_settings(Coder& coder, Settings& settings) {
  code_policy(coder, settings.policy);

  Capacities sizes = capacities(settings);
  for (Bytes* size : {&sizes.eden, &sizes.survivor, &sizes.old}) {
    coder.number(*size, most_space, word_bytes, word_bytes);
  }
  settings.heap = sizes;
  coder.number(settings.resident, std::min(sizes.old, most_space), 0, word_bytes);

  each_in(coder.format(), tuning_rows, [&](const TuningRow& row) {
    std::uint64_t value = row.field.get(settings.tuning);
    coder.number(value, row.most_coded, row.least);
    row.field.set(settings.tuning, value);
  });

  std::size_t samples = std::min(settings.history.size(), most_samples);
  coder.number(samples, most_samples);
  settings.history.resize(samples);
  for (Bytes& sample : settings.history) coder.number(sample, most_space);
}

}  // namespace

Settings read_settings(Reader& reader) {
  Settings settings;
  code_settings(reader, settings);
  switch_policy(settings, settings.policy);
  settings.tuning.never_tenure &= settings.tuning.max_threshold > max_age;
  return settings;
}

void write_settings(Writer& writer, Settings settings) { code_settings(writer, settings); }

}  // namespace tenure::binary

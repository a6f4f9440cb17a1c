// Stored inputs depend on every table and limit here. To change one, add a format.
#include "tenure/fuzz/encoding.hpp"

#include <algorithm>
#include <array>

#include "tenure/properties/shrinker/edits.hpp"
#include "tenure/properties/shrinker/order.hpp"

namespace tenure::fuzz {
namespace {

constexpr std::uint64_t input_format = 1;
constexpr std::array<std::string_view, 6> preset_names{"hotspot-17", "textbook",   "hotspot-25",
                                                       "hotspot-8",  "hotspot-11", "hotspot-21"};
constexpr std::array ops{Op::allocate, Op::assign, Op::load,     Op::store,   Op::copy,   Op::hash,
                         Op::lock,     Op::unlock, Op::gc_minor, Op::gc_full, Op::repeat, Op::end};
constexpr std::uint32_t variables = 63;
constexpr Bytes most_space = 16 * mib;
constexpr std::uint64_t most_refs = 65'535;
constexpr std::uint64_t most_steps = 8192;
constexpr Bytes most_allocated = 128 * mib;

// Reader and Writer walk the same description of the format, in which a number is a LEB128 varint
// and one past its range wraps round.
class Reader {
 public:
  explicit Reader(std::string_view input) : rest_(input) {}
  [[nodiscard]] bool at_end() const { return rest_.empty(); }

  template <class T>
  void number(T& value, std::uint64_t most, std::uint64_t least = 0, std::uint64_t unit = 1) {
    std::uint64_t raw = 0;
    for (int shift = 0; shift < 35 && !at_end(); shift += 7) {
      const auto byte = static_cast<unsigned char>(rest_.front());
      rest_.remove_prefix(1);
      raw |= std::uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) break;
    }
    value = static_cast<T>(least + raw % ((most - least) / unit + 1) * unit);
  }

 private:
  std::string_view rest_;
};

struct Writer {
  template <class T>
  void number(T& value, std::uint64_t most, std::uint64_t least = 0, std::uint64_t unit = 1) {
    std::uint64_t raw = (std::clamp(static_cast<std::uint64_t>(value), least, most) - least) / unit;
    for (; raw >= 0x80; raw >>= 7) bytes += static_cast<char>(raw | 0x80);
    bytes += static_cast<char>(raw);
  }

  std::string bytes;
};

template <class Coder, class Table, class T>
void choice(Coder& coder, const Table& table, T& value) {
  std::size_t index = std::ranges::find(table, value) - table.begin();
  coder.number(index, table.size() - 1);
  value = table[std::min(index, table.size() - 1)];
}

template <class Coder>
void variable(Coder& coder, Variable& variable, bool may_be_none) {
  std::uint32_t code = variable == no_variable ? 0 : variable % variables + 1;
  coder.number(code, variables, may_be_none ? 0 : 1);
  variable = code - 1;
}

template <class Coder>
void code_policy(Coder& coder, Policy& policy) {
  std::string_view name = policy.preset;
  choice(coder, preset_names, name);
  const Policy preset = *std::ranges::find(presets(), name, &Policy::preset);
  bool mixed = policy.rules != preset.rules;
  coder.number(mixed, 1);
  policy = {preset.preset, mixed ? policy.rules : preset.rules, preset.dialect};
  if (!mixed) return;
  Rules& rules = policy.rules;
  choice(coder, std::array{Pretenure::above, Pretenure::at_least}, rules.pretenure);
  choice(coder, std::array{DynamicAge::single, DynamicAge::cumulative, DynamicAge::off},
         rules.dynamic_age);
  choice(coder, std::array{Guarantee::mean, Guarantee::padded}, rules.guarantee);
  choice(coder, std::array{Flow::simple, Flow::escalating, Flow::direct}, rules.flow);
  choice(coder, std::array{FailedPromotion::swap, FailedPromotion::stay}, rules.failed_promotion);
  choice(coder, std::array{FullAges::keep, FullAges::reset}, rules.full_ages);
  choice(coder, std::array{DeadWood::off, DeadWood::on}, rules.dead_wood);
  choice(coder, std::array{SystemGc::minor_first, SystemGc::full_only}, rules.system_gc);
  rules.geometry = preset.rules.geometry;
}

template <class Coder>
void code_settings(Coder& coder, Settings& settings) {
  std::uint64_t version = input_format;
  coder.number(version, 127);
  code_policy(coder, settings.policy);

  Capacities sizes = capacities(settings);
  for (Bytes* size : {&sizes.eden, &sizes.survivor, &sizes.old}) {
    coder.number(*size, most_space, word_bytes, word_bytes);
  }
  settings.heap = sizes;
  coder.number(settings.resident, std::min(sizes.old, most_space), 0, word_bytes);

  Tuning& tuning = settings.tuning;
  coder.number(tuning.pretenure_bytes, 2 * most_space);
  coder.number(tuning.max_threshold, 16);
  coder.number(tuning.never_tenure, 1);
  coder.number(tuning.handle_promotion_failure, 1);
  coder.number(tuning.target_survivor_percent, 100);
  coder.number(tuning.average_weight_percent, 100);
  coder.number(tuning.promoted_padding, 15);
  coder.number(tuning.dead_wood_percent, 100);
  coder.number(tuning.always_compact_count, 128, 1);

  std::size_t samples = std::min<std::size_t>(settings.history.size(), 15);
  coder.number(samples, 15);
  settings.history.resize(samples);
  for (Bytes& sample : settings.history) coder.number(sample, most_space);
}

template <class Coder>
void code_statement(Coder& coder, Statement& statement) {
  choice(coder, ops, statement.op);
  const Op op = statement.op;
  if (op <= Op::copy) variable(coder, statement.target, op == Op::allocate);
  if (op != Op::allocate && op <= Op::unlock) {
    variable(coder, statement.source, op == Op::assign || op == Op::store);
  }
  if (writes_field(op)) coder.number(statement.target_index, most_refs);
  if (op == Op::load || op == Op::copy) coder.number(statement.source_index, most_refs);
  if (op == Op::copy) coder.number(statement.amount, most_refs);
  if (op == Op::repeat) coder.number(statement.amount, most_steps, 1);
  if (op != Op::allocate) return;
  Shape& shape = statement.shape;
  choice(coder, std::array{Kind::byte_array, Kind::ref_array, Kind::instance}, shape.kind);
  const bool instance = shape.kind == Kind::instance;
  if (shape.kind != Kind::byte_array) coder.number(shape.refs, instance ? 1023 : most_refs);
  if (shape.kind != Kind::ref_array) coder.number(shape.bytes, instance ? 4095 : 2 * most_space);
}

// A step's share of the limit on work, in bytes.
Bytes cost_of(const Statement& statement) {
  const Bytes touched =
      8 * (Bytes{statement.shape.refs} + statement.amount) + statement.shape.bytes;
  return std::max(most_allocated / most_steps, touched);
}

}  // namespace

Scenario decode(std::string_view input) {
  Reader reader(input.substr(0, max_input_bytes));
  Scenario scenario;
  Settings& settings = scenario.settings;
  code_settings(reader, settings);
  switch_policy(settings, settings.policy);
  settings.tuning.never_tenure &= settings.tuning.max_threshold > max_age;

  std::vector<Statement>& statements = scenario.statements;
  statements.reserve(input.size() / 3);
  std::uint64_t rounds = 0;  // of the open loop
  for (Bytes budget = most_allocated; !reader.at_end();) {
    Statement statement;
    code_statement(reader, statement);
    if (is_step(statement.op)) {
      const Bytes cost = cost_of(statement) * std::max<std::uint64_t>(rounds, 1);
      if (cost > budget) continue;
      budget -= cost;
    } else if ((statement.op == Op::repeat) == (rounds != 0)) {
      continue;
    } else {
      rounds = statement.amount;
    }
    statements.push_back(statement);
  }
  if (rounds != 0) statements.push_back({.op = Op::end});
  scenario.variables.resize(variables);
  tidy(scenario);
  return scenario;
}

std::string encode(const Scenario& scenario, std::size_t most_bytes) {
  Writer writer;
  Settings settings = scenario.settings;
  code_settings(writer, settings);
  int depth = 0;
  for (Statement statement : scenario.statements) {
    const bool inner =
        (statement.op == Op::repeat && depth++ > 0) || (statement.op == Op::end && --depth > 0);
    if (inner || is_expectation(statement.op)) continue;
    const std::size_t size = writer.bytes.size();
    code_statement(writer, statement);
    if (writer.bytes.size() <= most_bytes) continue;
    writer.bytes.resize(size);
    break;
  }
  return writer.bytes.substr(0, most_bytes);
}

void fit(Scenario& scenario, const Plan& plan) {
  const Profile& profile = plan.profile;
  Settings& settings = scenario.settings;
  if (plan.policy || !profile.policy.empty()) switch_policy(settings, plan.policies().front());
  const Bytes unit = std::max(word_bytes, profile.layout.alignment);
  Capacities sizes = capacities(settings);
  for (const auto size : {&Capacities::eden, &Capacities::survivor, &Capacities::old}) {
    const Bytes fixed = profile.fixed_capacities.*size;
    sizes.*size = round_up(fixed != 0 ? fixed : sizes.*size, unit);
  }
  settings.heap = sizes;
  settings.resident = profile.follows_model() ? round_down(settings.resident, unit) : 0;
  if (!profile.follows_model()) settings.history.clear();
  if (profile.claims != 0 && (profile.claims & TENURE_PRETENURE) == 0)
    settings.tuning.pretenure_bytes = 0;
}

Scenario runnable(Scenario scenario, const Profile& profile) {
  const std::uint64_t steps = count_steps(scenario.statements);
  if (unrunnable(scenario, profile, steps).empty()) return scenario;
  unroll(scenario);
  erase_statements(scenario, unrunnable(scenario, profile, steps));
  tidy(scenario);
  return scenario;
}

}  // namespace tenure::fuzz

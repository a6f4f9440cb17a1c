#include "tenure/properties/generator/alphabet.hpp"

#include <algorithm>

#include "tenure/model/serial/rules.hpp"
#include "tenure/properties/generator/sizes.hpp"
#include "tenure/scenario/limits.hpp"

namespace tenure {
namespace {

constexpr Shape one_field{Kind::instance, 1, 1};
constexpr Shape one_element{Kind::ref_array, 1, 0};
constexpr Bytes least_eden = 256;  // that a random search gives a subject

// One preset stands for all those that differ from it only in how they read flags.
std::vector<Policy> distinct_policies(const Plan& plan) {
  std::vector<Policy> all = plan.policies();
  std::stable_partition(all.begin(), all.end(),
                        [](const Policy& each) { return each == default_policy(); });
  if (plan.profile.claims == 0) all.resize(1);
  std::vector<Policy> distinct;
  for (const Policy& policy : all) {
    const auto is_alike = [&](Policy other) {
      other.rules.geometry = policy.rules.geometry;
      return other.rules == policy.rules;
    };
    if (std::ranges::none_of(distinct, is_alike)) distinct.push_back(policy);
  }
  return distinct;
}

// The sizes of the objects, in terms of which the heaps are laid out.
struct Units {
  explicit Units(const Plan& plan)
      : by_flags(plan.profile.has(TENURE_IS_JVM) || plan.sizes == HeapSizes::jvm),
        word(std::max(word_bytes, plan.profile.layout.alignment)),
        small(round_up(plan.profile.layout.size_of(one_field), word)) {
    const Bytes eden = by_flags ? capacities({}).eden : plan.profile.fixed_capacities.eden;
    large = round_up(std::max(less(eden, small), least_eden + word), word);
  }

  bool by_flags;
  Bytes word;
  Bytes small;
  Bytes large = 0;
};

// In each, an object or two bring some of a policy's comparisons to a tie, or one word past it.
std::vector<Settings> boundary_heaps(const Units& units, std::uint32_t claims) {
  const auto [by_flags, word, small, large] = units;
  const Capacities roomy{large + small, large, round_up(serial::old_reserve, word) + large};
  if (claims == 0) return {{.heap = roomy, .tuning = {.max_threshold = 1}}};
  return {
      // Everything just fits, and to promote the large object leaves just HotSpot's reserve.
      {.heap = roomy},
      // Old fills, and the thresholds of size, of age and of dynamic age are just met.
      {.heap = Capacities{large + small, large, large + small},
       .tuning = {.pretenure_bytes = (claims & TENURE_PRETENURE) != 0 ? large : 0,
                  .max_threshold = 1,
                  .target_survivor_percent = 100,
                  .dead_wood_percent = 50}},
      // The large object fits only Eden, so promotion fails and the heap is left tight.
      {.heap = Capacities{large + small - word, large - word, large - word}},
      // It is larger than Eden, and each survivor is promoted at once.
      {.heap = Capacities{large - word, 2 * small, roomy.old},
       .tuning = {.max_threshold = 0, .handle_promotion_failure = false}},
  };
}

// With what the subject has built in, and only the flags that its own policy takes too.
Settings fitted(Settings settings, const Policy& policy, const Profile& profile,
                const Units& units) {
  for (const auto space : {&Capacities::eden, &Capacities::survivor, &Capacities::old}) {
    if (const Bytes fixed = profile.fixed_capacities.*space; fixed != 0 && settings.heap)
      *settings.heap.*space = round_up(fixed, units.word);
  }
  if (units.by_flags) settings.heap.reset();
  settings.resident = profile.resident;
  settings.history = profile.history;
  switch_policy(settings, profile.policy.value_or(policy));
  switch_policy(settings, policy);
  profile.flags.apply_to(settings);
  return settings;
}

// The statement with each value of one operand. Profile::lack() weeds out what does not suit.
std::vector<Statement> with_each(Operand operand, Statement statement, const Vocabulary& vocabulary,
                                 const std::vector<Shape>& shapes) {
  std::vector<Statement> all;
  const auto add = [&](auto Statement::*field, auto value) {
    all.emplace_back(statement).*field = value;
  };
  const auto add_variables = [&](Variable Statement::*field) {
    for (Variable each{}; each < Alphabet::variables.limit(); ++each) add(field, each);
  };
  if (operand == Operand::result || operand == Operand::value || is_clause(operand))
    all.push_back(statement);

  switch (operand) {
    case Operand::result:
    case Operand::target:
    case Operand::holder:
    case Operand::named:
      add_variables(&Statement::target);
      break;
    case Operand::source:
    case Operand::value:
      add_variables(&Statement::source);
      break;
    case Operand::key:
      if (statement.source != no_variable) add_variables(&Statement::key);
      break;
    case Operand::to:  // an index is 0, which is both the first and the last
    case Operand::from:
    case Operand::skip:
    case Operand::number:
    case Operand::size:
    case Operand::space:
      all.push_back(statement);
      break;
    case Operand::count:
    case Operand::work:
      add(&Statement::amount, 1U);
      if (operand == Operand::count && !form_of(statement.op).has(Operand::to))
        add(&Statement::amount, 2U);
      break;
    case Operand::shape:
      for (const Shape shape : shapes) add(&Statement::shape, shape);
      break;
    case Operand::weakness:
      statement.amount = 1;
      for (const Weakness each : all_weaknesses) add(&Statement::weakness, each);
      break;
    case Operand::as:
      for (const Vocabulary::Type& type : vocabulary.types) {
        if (type.kind != statement.shape.kind) continue;
        add(&Statement::word, type.word);
        all.back().shape.refs = std::min(statement.shape.refs, type.most_refs);
        all.back().shape.bytes = std::min(statement.shape.bytes, type.most_bytes);
      }
      break;
    case Operand::via:
    case Operand::name:
      for (const std::string& name : vocabulary.names) add(&Statement::word, word_for(name));
      break;
    case Operand::setting:
      if (const Vocabulary::Knob* knob = row_for(vocabulary.knobs, statement.word)) {
        const std::vector<Vocabulary::Value> ends{{no_word, knob->least}, {no_word, knob->most}};
        for (const Vocabulary::Value value : knob->values.empty() ? ends : knob->values) {
          statement.amount = value.amount;
          add(&Statement::setting, value.setting);
        }
      }
      break;
  }
  return all;
}

}  // namespace

Alphabet alphabet_for(const Plan& plan) {
  const Profile& profile = plan.profile;
  const Units units(plan);
  Alphabet alphabet;
  for (const Policy& policy : distinct_policies(plan)) {
    for (const Settings& heap : boundary_heaps(units, profile.claims))
      alphabet.heaps.push_back(fitted(heap, policy, profile, units));
  }

  const Bytes length = std::min<Bytes>(
      {less(units.large, profile.layout.array_header), plan.longest_object, max_array_length});
  const std::vector<Shape> shapes{one_field, one_element, with_length({}, length)};
  for (const Form& form : forms) {
    // `pace off` asks nothing of the subject, and only turns a check off.
    if (!is_step(form.op) || !profile.can(form.needs) || form.op == Op::pace_off) continue;
    std::vector<Statement> statements{{.op = form.op}};
    for (std::size_t i = 0; i < operand_names.size(); ++i) {
      const auto operand = static_cast<Operand>(i);
      if (!form.has(operand)) continue;
      for (const Statement& each : std::exchange(statements, {}))
        std::ranges::copy(with_each(operand, each, profile.vocabulary, shapes),
                          std::back_inserter(statements));
    }
    for (const Statement& each : statements) {
      if (!profile.lack(each) && std::ranges::count(alphabet.statements, each) == 0)
        alphabet.statements.push_back(each);
    }
  }
  return alphabet;
}

}  // namespace tenure

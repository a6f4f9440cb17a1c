// Stored inputs depend on every range and limit here. To change one, add a format.
#include "tenure/scenario/binary/scenario_code.hpp"

#include <algorithm>
#include <array>
#include <bit>

#include "tenure/scenario/binary/settings_code.hpp"
#include "tenure/scenario/edits.hpp"

namespace tenure {
namespace {

using binary::most_space;

struct Limits {
  std::uint64_t refs;   // of an array, and any index or count
  std::uint64_t steps;  // and the rounds of one loop
  Bytes allocated;
  std::size_t depth;  // of loops
  std::uint32_t variables;
  std::size_t input_bytes;  // the rest is not read
};

constexpr Limits limits_of(binary::Format format) {
  constexpr std::array<Limits, binary::newest_format> limits{
      {{65'535, 8192, 128 * mib, 1, 63, 4096},
       {1 << 20, 1 << 20, gib, 4, 63, 4096},
       {1 << 20, 1 << 20, gib, 4, 16'383, max_input_bytes}}};
  return limits[format - binary::first_format];
}

struct KindRow {
  Kind kind;
  binary::Code code;
};
constexpr std::array kinds{KindRow{Kind::byte_array, {0}}, KindRow{Kind::ref_array, {1}},
                           KindRow{Kind::instance, {2}}};

template <class Coder>
void variable(Coder& coder, Variable& variable, bool may_be_none) {
  const std::uint32_t variables = limits_of(coder.format()).variables;
  std::uint32_t code = variable == no_variable ? 0 : raw(variable) % variables + 1;
  coder.number(code, variables, may_be_none ? 0 : 1);
  variable = Variable{code - 1};
}

template <class Coder>
void code_shape(Coder& coder, Shape& shape) {
  const KindRow& row = choice(coder, kinds, *std::ranges::find(kinds, shape.kind, &KindRow::kind));
  shape.kind = row.kind;
  if (shape.kind == Kind::byte_array) return coder.number(shape.bytes, 2 * most_space);
  if (shape.kind == Kind::ref_array)
    return coder.number(shape.refs, limits_of(coder.format()).refs);
  constexpr std::uint32_t fields = 65'000;  // of both kinds together
  coder.number(shape.refs, coder.format() < 3 ? 1023 : fields);
  coder.number(shape.bytes, coder.format() < 3 ? 4095 : fields - std::min(shape.refs, fields));
}

template <class Coder>
void code_operand(Coder& coder, Operand operand, Statement& statement) {
  constexpr std::uint64_t any = ~std::uint32_t{0};
  const Limits limits = limits_of(coder.format());
  if (is_clause(operand) && coder.format() == binary::first_format) return;
  switch (operand) {
    case Operand::result:
    case Operand::target:
    case Operand::holder:
    case Operand::named:
      return variable(coder, statement.target, operand == Operand::result);
    case Operand::source:
    case Operand::value:
      return variable(coder, statement.source, operand == Operand::value);
    case Operand::to:
      return coder.number(statement.target_index, limits.refs);
    case Operand::from:
    case Operand::skip:
      return coder.number(statement.source_index, limits.refs);
    case Operand::count:
      return coder.number(statement.amount, limits.refs);
    case Operand::number:
      return coder.number(statement.amount, limits.steps, 1);
    case Operand::shape:
      return code_shape(coder, statement.shape);
    case Operand::setting:
      coder.number(statement.setting, any);
      if (statement.setting != no_word) return;
      [[fallthrough]];
    case Operand::work:
      return coder.number(statement.amount, any);
    case Operand::name:
    case Operand::as:
    case Operand::via:
      return coder.number(statement.word, any);
    case Operand::weakness:
      coder.number(statement.weakness, all_weaknesses.size());
      if (statement.weakness != Weakness::none) coder.number(statement.amount, limits.refs);
      return;
    case Operand::key:
      return variable(coder, statement.key, true);
    case Operand::size:
    case Operand::space:
      return;  // only expectations have these
  }
}

template <class Coder>
void code_statement(Coder& coder, Statement& statement) {
  const Form& form = choice(coder, forms, form_of(statement.op));
  statement.op = form.op;
  for (std::uint32_t rest = form.operands; rest != 0; rest &= rest - 1) {
    code_operand(coder, static_cast<Operand>(std::countr_zero(rest)), statement);
  }
  const binary::Format strides_since = form.op == Op::load || form.op == Op::store ? 2 : 3;
  if (may_stride(form.op) && coder.format() >= strides_since)
    coder.number(statement.stride, coder.format() < 3 ? 1024 : 65535);
}

// A step's share of the limit on work, in bytes.
Bytes cost_of(const Statement& statement, const Limits& limits) {
  const bool counts = form_of(statement.op).has(Operand::count, Operand::weakness);
  const Bytes length = 8 * Bytes{statement.shape.refs} + statement.shape.bytes;
  const Bytes touched = statement.op == Op::press ? statement.amount * (8 + length)
                                                  : length + (counts ? 8 * statement.amount : 0);
  return std::max(limits.allocated / limits.steps, touched);
}

}  // namespace

Scenario decode(std::string_view input) {
  const Limits limits = limits_of(binary::Reader(input).format());
  binary::Reader reader(input = input.substr(0, limits.input_bytes));
  Scenario scenario{.settings = read_settings(reader)};

  std::vector<Statement>& statements = scenario.statements;
  statements.reserve(input.size() / 3);
  std::uint32_t variables = 0;
  std::vector<std::uint64_t> runs{1};  // how often a statement runs, within each open loop
  for (Bytes budget = limits.allocated; !reader.at_end();) {
    Statement statement;
    code_statement(reader, statement);
    if (is_step(statement.op)) {
      const Bytes cost = cost_of(statement, limits) * runs.back();
      if (cost > budget) continue;
      budget -= cost;
    } else if (statement.op == Op::repeat) {
      if (runs.size() > limits.depth) continue;
      runs.push_back(std::min(runs.back() * statement.amount, limits.steps + 1));
    } else {
      if (runs.size() == 1) continue;
      runs.pop_back();
    }
    statements.push_back(statement);
    // For no_variable the sum wraps to 0.
    variables = std::max(
        {variables, raw(statement.target) + 1, raw(statement.source) + 1, raw(statement.key) + 1});
  }
  statements.insert(statements.end(), runs.size() - 1, {.op = Op::end});
  scenario.variables.resize(variables);
  tidy(scenario);
  return scenario;
}

std::string encode(const Scenario& scenario, std::size_t most_bytes) {
  binary::Writer writer;
  write_settings(writer, scenario.settings);
  const std::size_t most_depth = limits_of(binary::Writer::format()).depth;
  std::size_t depth = 0;
  for (Statement statement : scenario.statements) {
    const bool too_deep = (statement.op == Op::repeat && ++depth > most_depth) ||
                          (statement.op == Op::end && depth != 0 && depth-- > most_depth);
    if (too_deep || is_expectation(statement.op)) continue;
    const std::size_t size = writer.bytes.size();
    code_statement(writer, statement);
    if (writer.bytes.size() <= most_bytes) continue;
    writer.bytes.resize(size);
    break;
  }
  return writer.bytes.substr(0, most_bytes);
}

}  // namespace tenure

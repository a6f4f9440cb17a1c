#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

#include "tenure/scenario/text/flags.hpp"
#include "tenure/scenario/text/numbers.hpp"
#include "tenure/scenario/text/scenario_text.hpp"
#include "tenure/scenario/text/spelling.hpp"

namespace tenure {
namespace {

using text::format_size;

std::string format_shape(Shape shape) {
  if (shape.kind == Kind::byte_array) return "byte[" + format_size(shape.bytes) + ']';
  if (shape.kind == Kind::ref_array) return "Object[" + format_size(shape.refs) + ']';
  return fmt::format("object(refs={}, bytes={})", shape.refs, shape.bytes);
}

std::string format_index(std::uint32_t first, std::uint32_t stride) {
  if (stride == 0) return std::to_string(first);
  return (stride == 1 ? "i" : fmt::format("{} * i", stride)) +
         (first == 0 ? "" : fmt::format(" + {}", first));
}

std::string format_settings(Settings settings, bool terse) {
  std::string lines;
  if (!terse || settings.policy != default_policy())
    lines = fmt::format("policy {}\n", to_string(settings.policy));
  if (const auto& heap = settings.heap) {
    lines += fmt::format("heap eden={} survivor={} old={}\n", format_size(heap->eden),
                         format_size(heap->survivor), format_size(heap->old));
  }
  // Beside a `heap` line, no sizing flag is printed.
  if (terse && settings.sizing == Sizing{}) settings.heap.emplace();
  if (const std::string flags = format_flags(settings); !flags.empty()) {
    lines += fmt::format("flags {}\n", flags);
  }
  if (settings.resident != 0) lines += fmt::format("resident {}\n", settings.resident);
  if (settings.startup != 0) lines += fmt::format("startup {}\n", format_size(settings.startup));
  if (!settings.history.empty()) {
    lines += fmt::format("history {}\n", fmt::join(settings.history, " "));
  }
  return lines;
}

std::string format_operand(const Scenario& scenario, const Statement& statement, Operand operand) {
  const auto name = [&](Variable variable) {
    if (variable == no_variable) return std::string("null");
    return variable < scenario.variables.limit() ? scenario.variables[variable]
                                                 : variable_name(variable);
  };
  switch (operand) {
    case Operand::result:
    case Operand::target:
    case Operand::holder:
    case Operand::named:
      return name(statement.target);
    case Operand::source:
    case Operand::value:
      return name(statement.source);
    case Operand::to:
      return format_index(statement.target_index, statement.stride);
    case Operand::from:
      return format_index(statement.source_index, statement.stride);
    case Operand::skip:
      return std::to_string(statement.source_index);
    case Operand::name:
      return name_of(statement.word);
    case Operand::weakness:
      if (statement.weakness == Weakness::none) return {};
      return fmt::format("weak({}={})", name_of(statement.weakness), statement.amount);
    case Operand::as:
    case Operand::via:
      if (statement.word == no_word) return {};
      return (operand == Operand::as ? "as " : "via ") + name_of(statement.word);
    case Operand::key:
      return statement.key == no_variable ? "" : "key " + name(statement.key);
    case Operand::setting:
      if (statement.setting != no_word) return name_of(statement.setting);
      [[fallthrough]];
    case Operand::work:
    case Operand::count:
    case Operand::number:
      return std::to_string(statement.amount);
    case Operand::size:
      return format_size(statement.amount);
    case Operand::shape:
      return format_shape(statement.shape);
    case Operand::space:
      return std::string(name_of(statement.space));
  }
  __builtin_unreachable();
}

}  // namespace

std::string format_statement(const Scenario& scenario, const Statement& statement) {
  std::span<const text::Piece> pieces = text::pieces_of(statement.op);
  if (pieces.front().operand == Operand::result && statement.target == no_variable) {
    pieces = pieces.subspan(2);
  }
  std::string line;
  for (const text::Piece& piece : pieces) {
    const std::string part = piece.operand ? format_operand(scenario, statement, *piece.operand)
                                           : std::string(piece.text);
    if (piece.after_space && !line.empty() && !part.empty()) line += ' ';
    line += part;
  }
  return line;
}

std::string format_scenario(const Scenario& scenario) {
  std::string lines = format_settings(scenario.settings, scenario.terse);
  if (!lines.empty() && !scenario.statements.empty()) lines += '\n';
  std::size_t depth = 0;
  for (const Statement& statement : scenario.statements) {
    if (statement.op == Op::end && depth > 0) --depth;
    lines.append(2 * depth, ' ').append(format_statement(scenario, statement)) += '\n';
    if (statement.op == Op::repeat) ++depth;
  }
  return lines;
}

}  // namespace tenure

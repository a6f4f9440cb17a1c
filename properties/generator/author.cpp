#include "tenure/properties/generator/author.hpp"

#include <algorithm>
#include <array>

#include "tenure/properties/generator/sizes.hpp"
#include "tenure/scenario/limits.hpp"

namespace tenure {
namespace {

Scenario blank(Settings settings, std::size_t variables) {
  Scenario scenario{.settings = std::move(settings)};
  scenario.variables.reserve(variables);
  for (Variable variable{}; raw(variable) < variables; ++variable) {
    scenario.variables.push_back(variable_name(variable));
  }
  scenario.statements.reserve(256);
  return scenario;
}

}  // namespace

Author::Author(Settings settings, const Plan& plan, Dice& dice, std::size_t variables,
               std::uint32_t blinding)
    : plan_(plan),
      dice_(dice),
      scenario_(blank(std::move(settings), std::max<std::size_t>(variables, dice.scaled(3, 24)))),
      machine_(scenario_, plan.profile.layout) {
  machine_.drop_reasons();
  draw_runtime_habits(blinding);
  draw_habits();
}

bool Author::add(Statement statement) {
  statement.shape = at_most(statement.shape, plan_.longest_object);
  if (!runtime_.colours) return write(statement);
  const Statement plain = statement;
  colour(statement);
  precede(statement);
  if (!write(statement) && (statement == plain || !write(plain))) return false;
  follow(statement);
  return true;
}

bool Author::write(const Statement& statement) {
  if (!run(statement)) return false;
  scenario_.statements.push_back(statement);
  return true;
}

bool Author::run(const Statement& statement) {
  const Graph& graph = machine_.graph();
  work_ += statement.op == Op::gc_step ? 7 : 0;
  if (graph.obstacle(statement) || profile_.obstacle(statement, graph)) {
    ++work_;
    return false;
  }
  machine_.step(statement);
  if (machine_.collected() && profile_.has(TENURE_IS_JVM)) work_ += jvm_collection;
  if (statement.target != no_variable) mentioned_ = std::max(mentioned_, after(statement.target));
  return true;
}

// Runs what has been written, from `first` to the end of its loop, and returns where that is.
// NOLINTNEXTLINE(misc-no-recursion): as deep as the loops, which have a limit
std::size_t Author::replay(std::size_t first, std::uint64_t round) {
  const std::vector<Statement>& statements = scenario_.statements;
  std::size_t next = first;
  for (; next < statements.size() && statements[next].op != Op::end; ++next) {
    const Statement& statement = statements[next];
    if (statement.op != Op::repeat) {
      run(statement.stride == 0 ? statement : in_round(statement, round));
      continue;
    }
    const std::size_t body = next + 1;
    for (std::uint64_t inner = 0; inner < statement.amount; ++inner) next = replay(body, inner);
  }
  return next;
}

// `count_rounds` is asked once the first round has run.
std::uint64_t Author::write_loop(const Body& body,
                                 const std::function<std::uint64_t()>& count_rounds) {
  std::vector<Statement>& statements = scenario_.statements;
  const std::size_t first = statements.size();
  body();
  if (statements.size() == first) return 0;
  std::uint64_t rounds = 1;
  for (const std::uint64_t most = count_rounds(); rounds < most && work() < work_limit; ++rounds) {
    replay(first, rounds);
  }
  if (rounds == 1) return rounds;
  statements.insert(statements.begin() + static_cast<std::ptrdiff_t>(first),
                    {.op = Op::repeat, .amount = rounds});
  statements.push_back({.op = Op::end});
  return rounds;
}

std::uint64_t Author::repeat(std::uint64_t rounds, const Body& body) {
  if (rounds == 0) return 0;
  // Where a step is a whole collection, one in each round would end the case long before the loop.
  const std::uint32_t rarity = runtime_.step_rarity;
  if (rounds > 256 && !runtime_.steps_in_long_loops) runtime_.step_rarity = 0;
  rounds = write_loop(body, [rounds] { return rounds; });
  runtime_.step_rarity = rarity;
  return rounds;
}

void Author::repeat_within(Work most, const Body& body) {
  const Work before = work();
  write_loop(body, [&] { return telling_count(most / (work() - before), dice_); });
}

void Author::add_loop(std::uint64_t rounds, std::span<const Statement> body) {
  repeat(rounds, [&] {
    for (const Statement& statement : body) add(statement);
  });
}

void Author::add_all(std::span<const Statement> statements) {
  for (auto next = statements.begin(); next != statements.end();) {
    const Statement& statement = *next++;
    if (is_step(statement.op)) write(statement);
    if (statement.op != Op::repeat) continue;
    const auto body = next;
    for (int depth = 1; depth != 0 && next != statements.end(); ++next) {
      if (is_brace(next->op)) depth += next->op == Op::repeat ? 1 : -1;
    }
    repeat(statement.amount, [&] { add_all({body, next}); });
  }
}

Case Author::finish() && {
  scenario_.variables.resize(raw(mentioned_));
  return {std::move(scenario_), 200'000 + 8 * work()};
}

void Author::allocate(Variable target, Shape shape) {
  add({.op = Op::allocate, .target = target, .shape = shape});
}

void Author::allocate_about(Variable target, Bytes size) {
  allocate(target, shape_of_size(near(size)));
}

Bytes Author::near(Bytes size) {
  const Bytes unit = profile_.layout.alignment;
  const Bytes on = round_down(size, unit);
  return dice_.pick({on, on, on + unit, on + unit, std::max(on, unit) - unit});
}

Shape Author::small_shape() {
  if (!favourites_.empty() && !dice_.one_in(4)) return favourites_[dice_.below(favourites_.size())];
  const auto bytes = static_cast<std::uint32_t>(dice_.scaled(0, small_bytes_));
  const auto refs =
      static_cast<std::uint32_t>(dice_.scaled(0, std::min<Bytes>(small_bytes_ / 4, 64)));
  const Kind kind = kinds_[dice_.below(kinds_.size())];
  if (kind == Kind::byte_array) return {kind, 0, bytes};
  if (kind == Kind::ref_array || profile_.has(TENURE_NO_INSTANCES))
    return {Kind::ref_array, refs, 0};
  return {kind, refs % 8, bytes % 64};
}

Shape Author::shape_of_size(Bytes size) {
  const Layout& layout = profile_.layout;
  // Any length that rounds up to the same size.
  const auto content = [&](Kind kind) {
    const Bytes padded = size - std::min(size, dice_.below(layout.alignment));
    return std::min<Bytes>(padded - std::min(padded, layout.header_of(kind)), max_array_length);
  };
  // References cost far more to check than bytes do, so large arrays of them are rare.
  if (dice_.one_in(size <= 2 * kib ? 3 : 32) && size <= 256 * kib) {
    if (size > 2 * kib || dice_.one_in(2) || profile_.has(TENURE_NO_INSTANCES)) {
      const Bytes refs = (content(Kind::ref_array) + layout.reference - 1) / layout.reference;
      return {Kind::ref_array, static_cast<std::uint32_t>(refs), 0};
    }
    const Bytes fields = content(Kind::instance);
    const Bytes refs = dice_.scaled(0, fields / layout.reference);
    return {Kind::instance, static_cast<std::uint32_t>(refs),
            static_cast<std::uint32_t>(fields - refs * layout.reference)};
  }
  return {Kind::byte_array, 0, static_cast<std::uint32_t>(content(Kind::byte_array))};
}

Variable Author::any_target() {
  const bool spare = mentioned_ < scenario_.variables.limit();
  if (spare && (own_count() < 2 || !dice_.one_in(3))) return mentioned_;
  // Favouring the later variables lets the objects in the earlier ones grow old.
  return std::max({any_own(), any_own(), any_own()});
}

Variable Author::any_source() {
  return any_variable([](const Object& object) { return object.number != no_number; });
}

Variable Author::any_holder() {
  if (table_ < mentioned_ && object_in(table_).shape.refs != 0 && dice_.one_in(3)) return table_;
  return any_variable([](const Object& object) { return object.shape.refs != 0; });
}

}  // namespace tenure

#include "tenure/java/real_jvm.hpp"

#include <fmt/format.h>

#include "tenure/java/start_up.hpp"
#include "tenure/properties/checker/machine.hpp"
#include "tenure/scenario/text/flag_values.hpp"
#include "tenure/scenario/text/idle_flags.hpp"

namespace tenure::java {
namespace {

constexpr Bytes least_eden = 192 * kib;  // JDK 17 cannot collect until it has used about this
// What a JVM starts with on a machine of 2G, the smallest on which it chooses Parallel or G1.
constexpr std::string_view least_default_heap = "32M";

// Ends every refusal.
constexpr std::string_view or_name_a_policy =
    "or name a policy (--policy hotspot-17) to get the model's answer";
constexpr std::string_view needs_a_collector =
    "no collector is named, so JDK 17 would use G1 and JDK 8 Parallel. A plain `tenure run` "
    "compares them with Serial. For anything else add -XX:+UseSerialGC";
constexpr std::string_view needs_a_size =
    "without -Xmx the heap's size depends on the machine: add -Xmx with an equal -Xms";

// If the smallest heap took every object in Eden, so does a larger one. Which survivors overflow
// shows only in a mark word. G1's regions grow with the heap, from 1M.
bool depends_on_size(const Machine& model, const Statement& last, bool shows_ages,
                     bool has_regions) {
  if (last.op != Op::allocate)
    return shows_ages && model.trace().has(Outcome::promoted_by_overflow);
  const bool may_be_humongous = has_regions && Layout{}.size_of(last.shape) > mib / 2;
  return model.collected() || !model.trace().has(Outcome::placed_in_eden) || may_be_humongous;
}

// A JVM's minor collection takes a WeakReference in old for a strong one, and the model does not.
bool has_cleared_from_old(const Machine& model) {
  return std::ranges::any_of(model.graph().ties().notices, [&](const Notice& cleared) {
    return std::ranges::count(model.heap().cells[Space::old], cleared.id, &Cell::id) > 0;
  });
}

// A loop that is cut keeps its whole rounds, and the start of the last one follows it.
std::vector<Statement> first_steps(std::span<const Statement> rest, std::uint64_t steps) {
  std::vector<Statement> kept;
  while (steps > 0) {
    std::size_t length = 0;
    for (int depth = 0; length == 0 || depth > 0; ++length) {
      depth += (rest[length].op == Op::repeat ? 1 : 0) - (rest[length].op == Op::end ? 1 : 0);
    }
    std::vector<Statement> piece(rest.begin(), rest.begin() + static_cast<std::ptrdiff_t>(length));
    const bool is_cut = length > 1 && count_steps(piece) >= steps;
    if (is_cut) piece[0].amount = (steps - 1) / count_steps({piece.begin() + 1, piece.end() - 1});
    rest = rest.subspan(is_cut ? 1 : length);
    steps -= count_steps(piece);
    if (!is_cut || piece[0].amount > 0) kept.insert(kept.end(), piece.begin(), piece.end());
  }
  return kept;
}

}  // namespace

Settings settle(text::SettingsReader head, const Interpreter& java, bool may_have_tlabs,
                JavaRun& run) {
  const auto flag = [&](auto... names) { return find_flag(head.flags, {names...}); };
  const bool is_own = head.has_flags_line || head.settings.heap;
  const auto offset = head.pasted_offset || is_own ? head.pasted_offset : java.listing;
  run.from_java = offset || java.listing;
  run.asks_jvm = offset && !head.names_policy;
  const auto require = [&](bool holds, std::optional<std::size_t> at, std::string_view cause) {
    if (run.asks_jvm && !holds)
      throw text::Fault{*at, fmt::format("{}, {}", cause, or_name_a_policy)};
  };
  Settings settings = head.finish();
  run.names_collector = text::collector_named(head.flags).has_value();
  run.garbage_of_prints = java.garbage;
  const text::Flag* exits = flag("ExitOnOutOfMemoryError", "CrashOnOutOfMemoryError");
  run.ends_out_of_memory =
      run.asks_jvm || java.listing || (exits != nullptr && switch_value(*exits));
  for (const std::string_view name : text::metaspace_flags) {
    const text::Flag* size = flag(name);
    if (size == nullptr || text::parse_number(size->value) >= text::ample_metaspace) continue;
    run.left_out = spelling(*size);
    require(false, size->offset,
            fmt::format("with {} a JVM also collects to make room for its classes: make it {} or "
                        "more for a run without those collections",
                        run.left_out, text::format_size(text::ample_metaspace)));
  }
  const text::Flag* mode = flag("-Xint", "-Xmixed");
  const auto hot_at = flag("CompileThreshold") != nullptr ? java.listing : java.hot_at;
  require(!hot_at || (mode != nullptr && mode->name == "-Xint"), hot_at,
          "a JVM may compile this, and then free an object early or never make it: add -Xint");
  if (const text::Flag* size = flag("-Xmx", "MaxHeapSize")) {
    require(!size->is_pasted || flag("-Xms", "InitialHeapSize", "MinHeapSize") != nullptr, offset,
            "without an equal -Xms the heap grows and shrinks: add -Xms" +
                text::format_size(settings.sizing.heap));
  } else if (run.asks_jvm && !settings.heap) {
    require(flag("-Xmn", "NewSize", "MaxNewSize", "OldSize") == nullptr, offset, needs_a_size);
    run.has_any_size = true;
    head.flags.push_back({*offset, "-Xmx", least_default_heap});
    settings = head.finish();
  }
  const Bytes eden = capacities(settings).eden;
  require(
      eden >= least_eden || settings.heap, offset,
      fmt::format("a JVM does not start with {} of Eden: give -Xmn more", text::format_size(eden)));
  // Serial's policies, when they are named, have no TLABs unless the flag is given.
  const bool is_real = run.asks_jvm || (offset && settings.policy.collector == Collector::parallel);
  const bool has_tlabs =
      flag("UseTLAB") != nullptr ? settings.tuning.use_tlab : is_real && may_have_tlabs;
  if (run.from_java && has_tlabs) start_like_java(settings);
  return settings;
}

void rehearse(const Source& source, Scenario& scenario, JavaRun& run, bool is_comparing) {
  const auto refuse = [&](std::uint32_t line, std::string_view cause) {
    return InputError(message_at(source, line, fmt::format("{}, {}", cause, or_name_a_policy)));
  };
  if (run.asks_jvm && !run.names_collector && !is_comparing)
    throw NoCollector(refuse(0, needs_a_collector), source);
  const bool g1 = is_g1(scenario.settings.policy);  // whose forecast finds its own end
  if (!run.has_any_size && (g1 || !run.ends_out_of_memory)) return;
  const bool shows_ages = std::ranges::any_of(scenario.statements, shows_mark_word);
  Machine model(scenario);
  model.drop_reasons();
  Cursor cursor(scenario.statements);
  while (!model.refused()) {
    const Statement* statement = cursor.next();
    if (statement == nullptr) {
      if (!run.has_any_size || g1 || start_up_changes(scenario, run).empty()) return;
      throw refuse(0, needs_a_size);
    }
    if (const auto obstacle = model.graph().obstacle(*statement)) {
      if (!run.from_java) return;  // the run says why
      throw InputError(message_at(source, statement->line, *obstacle));
    }
    if (!is_step(statement->op)) continue;
    const std::uint64_t fulls = model.heap().full_collections;
    model.step(*statement);
    if (run.has_any_size && depends_on_size(model, *statement, shows_ages, g1 && !is_comparing))
      throw refuse(statement->line, needs_a_size);
    if (run.asks_jvm && model.heap().full_collections == fulls && has_cleared_from_old(model)) {
      throw refuse(
          statement->line,
          "this minor collection may not clear a WeakReference in old: call System.gc() here");
    }
  }
  std::vector<Statement>& statements = scenario.statements;
  run.ended_at = statements[cursor.index()].line;
  // The expectations at the end are about how the program ended.
  const auto expects = [](const Statement& each) { return is_expectation(each.op); };
  const auto last = std::find_if_not(statements.rbegin(), statements.rend(), expects).base();
  std::vector<Statement> kept = first_steps(statements, model.steps());
  kept.insert(kept.end(), last, statements.end());
  statements = std::move(kept);
}

}  // namespace tenure::java

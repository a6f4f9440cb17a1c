#include "tenure/java/export/survey.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tenure/model/serial/rules.hpp"
#include "tenure/properties/checker/machine.hpp"
#include "tenure/scenario/input_error.hpp"

namespace tenure::java {
namespace {

constexpr Bytes usual_resident = 512 * kib;  // what the `java` launcher leaves, roughly
constexpr std::size_t max_statements = 1'000'000;
constexpr std::size_t max_lock_depth = 100;
constexpr std::uint32_t max_warm_up_collections = 200;

constexpr std::string_view unpaired_lock =
    "Java has only `synchronized` blocks: each lock needs an unlock of the same object in the same "
    "block, innermost first";

[[noreturn]] void refuse(const Source& source, const Statement& statement, std::string_view cause) {
  throw InputError(message_at(source, statement.line, cause));
}

void check_statements(const Source& source, const std::vector<Statement>& statements) {
  if (statements.size() > max_statements) {
    throw InputError(fmt::format("Java export takes at most {} statements", max_statements));
  }
  std::vector<const Statement*> open;
  for (const Statement& statement : statements) {
    const Op op = statement.op;
    if (op == Op::gc_minor) {
      refuse(source, statement,
             "a Java program cannot ask for a minor collection: fill Eden with `new` to start one");
    }
    if (op == Op::lock || op == Op::repeat) open.push_back(&statement);
    if (open.size() > max_lock_depth) {
      refuse(source, statement, fmt::format("Java export nests at most {} deep", max_lock_depth));
    }
    if (op != Op::unlock && op != Op::end) continue;
    const bool in_lock = !open.empty() && open.back()->op == Op::lock;
    if (in_lock != (op == Op::unlock))
      refuse(source, in_lock ? *open.back() : statement, unpaired_lock);
    open.pop_back();
  }
  if (!open.empty()) refuse(source, *open.back(), unpaired_lock);
}

void fit_to_jvm(Survey& survey) {
  Settings& settings = survey.settings;
  if (settings.heap) {
    throw InputError("a JVM cannot be given a `heap` line: size it with -Xmx and -Xmn");
  }
  if (settings.tuning.always_compact_count > max_warm_up_collections) {
    throw InputError(fmt::format(
        "the program starts with MarkSweepAlwaysCompactCount full collections, so it may be at "
        "most {}",
        max_warm_up_collections));
  }
  settings.policy = settings.policy.jdk != 0 ? preset_of(settings.policy).policy : default_policy();
  survey.pads = settings.resident >= 448 * kib;  // the launcher's own objects mostly take more
  survey.warm_up = round_up(3, settings.tuning.always_compact_count) * (survey.pads ? 2 : 1);
  settings.resident = std::max(settings.resident, usual_resident);
  if (settings.resident > capacities(settings).old) {
    throw InputError("the old space cannot hold a JVM's start-up objects: give it 1M or more");
  }
  if (!settings.history.empty()) return;
  const Rules& rules = settings.policy.rules;
  const bool samples_fulls =
      settings.policy.collector == Collector::serial && rules.flow == Flow::direct;
  if (samples_fulls) settings.history = {settings.resident};
  if (samples_fulls || rules.system_gc == SystemGc::minor_first)
    settings.history.resize(survey.warm_up);
}

// Whether a full collection would make room even if every object were live, and start-up had left
// twice as much as usual.
bool surely_fits(const Machine& model, Shape shape) {
  const Capacities& sizes = model.config().capacities;
  const Bytes size = model.graph().layout().size_of(shape);
  Trace unused;
  const bool young =
      size <= sizes.eden && !serial::pretenure(model.config(), null_object, size, unused);
  Bytes for_old = usual_resident + (young ? 0 : size);
  for (const Space space : all_spaces) for_old += model.heap().used[space];
  return for_old <= sizes.old;
}

}  // namespace

Survey survey(const Source& source, const Scenario& scenario) {
  Survey result{scenario.settings, std::vector<Forecast>(scenario.statements.size())};
  fit_to_jvm(result);
  check_statements(source, scenario.statements);
  const Scenario on_jvm{result.settings, scenario.variables};
  Machine model(on_jvm);
  model.drop_reasons();
  Cursor cursor(scenario.statements);
  const Graph& graph = model.graph();
  const Heap& heap = model.heap();
  std::vector<ObjectNumber> locked;

  while (const Statement* statement = cursor.next()) {
    if (!is_step(statement->op)) continue;
    const Op op = statement->op;
    // A WeakReference is an object, and would change what the heap holds.
    if (is_beyond_policy(*statement) || form_of(op).needs == Capability::weak_roots) {
      refuse(source, *statement,
             "plain Java has nothing that does just this, so it cannot be exported");
    }
    if (const auto why = graph.obstacle(*statement)) refuse(source, *statement, *why);
    Forecast& forecast = result.forecasts[cursor.index()];
    const Object& operand =
        graph[graph.value(op == Op::store ? statement->target : statement->source)];
    if (op == Op::allocate) {
      forecast.may_run_out_of_memory |= !surely_fits(model, statement->shape);
    } else if (op == Op::load || op == Op::store) {
      const bool is_array = operand.shape.kind == Kind::ref_array;
      const Shape holder = is_array ? Shape{Kind::ref_array} : operand.shape;
      if (std::ranges::count(forecast.holders, holder) == 0) forecast.holders.push_back(holder);
    } else if (op == Op::lock) {
      forecast.locks_null |= operand.number == no_number;
      locked.push_back(operand.number);
    } else if (op == Op::unlock) {
      if (locked.back() != operand.number) refuse(source, *statement, unpaired_lock);
      locked.pop_back();
    }

    model.step(*statement);
    forecast.minor_collections += heap.minor_collections - result.total.minor_collections;
    forecast.full_collections += heap.full_collections - result.total.full_collections;
    result.total = {heap.minor_collections, heap.full_collections};
  }
  result.resizes = heap.is_resizing();
  return result;
}

}  // namespace tenure::java

#include "tenure/java/start_up.hpp"

#include <fmt/format.h>

#include <utility>

#include "tenure/properties/checker/machine.hpp"
#include "tenure/scenario/text/flags.hpp"

namespace tenure::java {
namespace {

// What an update of the JDK, a class path and the program's own classes add to each part.
constexpr Bytes start_up_spread = 128 * kib;
// From one to this many other threads have taken a TLAB, and hardly used it.
constexpr Bytes most_other_threads = 4;
constexpr Bytes empty_array = 16;
constexpr std::size_t most_changes = 6;

Statement array_of(Bytes size, Variable target = no_variable) {
  const auto length = static_cast<std::uint32_t>(size - empty_array);
  return {.target = target, .shape = {.bytes = length}};
}

// Start-up objects are small. The live ones hang from `kept`, through the variable after it.
void fill_eden(Machine& model, const StartUp& start, Variable kept) {
  const auto pieces = static_cast<std::uint32_t>(start.live / kib);
  model.step({.target = kept, .shape = {Kind::ref_array, pieces}});
  for (std::uint32_t i = 0; i < pieces && !model.refused(); ++i) {
    model.step(array_of(kib, after(kept)));
    model.step({.op = Op::store, .target = kept, .source = after(kept), .target_index = i});
  }
  const Bytes threshold = model.config().tuning.pretenure_bytes;
  const Bytes size = threshold != 0 && threshold <= 32 * kib ? kib : 32 * kib;
  for (Bytes done = 0; done < start.garbage; done += size) model.step(array_of(size));
}

// How full start-up leaves the TLAB is chance. But one with so little room that the next large
// object replaces it is a chance of 1 in 64, which no answer allows for.
void leave_tlab(Machine& model, bool nearly_full) {
  const auto room = [&] { return free_in_tlab(model.config(), model.heap()); };
  const auto least_kept = [&] { return model.heap().tlab.waste_limit + word_bytes; };
  if (room() < least_kept()) model.step(array_of(room() + empty_array));
  if (nearly_full && room() >= least_kept() + empty_array)
    model.step(array_of(room() - least_kept()));
}

enum class Start : std::uint8_t { as_given, least, most };

StartUp most_start_up(const Settings& settings, const JavaRun& run) {
  const StartUp least = least_start_up(settings);
  const Bytes tlabs = (most_other_threads - 1) * Heap(settings).tlab.desired;
  const Bytes prints = std::min(run.garbage_of_prints, 100 * capacities(settings).eden);
  return {least.in_old != 0 ? least.in_old + start_up_spread : 0, least.live + start_up_spread,
          least.garbage + start_up_spread + tlabs + prints};
}

// One fact for the whole run, and then one for each variable, always in the same order.
std::vector<std::string> facts_of(const Machine& model, bool ran_out, std::size_t variables) {
  const Heap& heap = model.heap();
  const auto count = [](std::uint64_t number, const char* kind) {
    return fmt::format("{} {} collection{}", number, kind, number == 1 ? "" : "s");
  };
  std::vector<std::string> facts{ran_out ? "an OutOfMemoryError" : "no OutOfMemoryError",
                                 count(heap.minor_collections, "minor"),
                                 count(heap.full_collections, "full")};
  By<ObjectId, Placement> places(model.graph().slots());
  for (const Placement& object : placements(model.graph(), heap)) places[object.id] = object;
  for (Variable variable{}; raw(variable) < variables; ++variable) {
    const Placement& object = places[model.graph().value(variable)];
    std::string place(object.id == null_object ? "no space" : title_of(object.space));
    if (object.space == Space::from) place += fmt::format(" at age {}", object.age);
    facts.push_back(fmt::format("{} in {}", model.graph().name(variable), place));
  }
  return facts;
}

std::vector<std::string> ending_of(const Scenario& scenario, const JavaRun& run, Start start) {
  Scenario started{scenario.settings, scenario.variables};
  started.variables.resize(scenario.variables.size() + 2);
  const StartUp left = start == Start::most ? most_start_up(scenario.settings, run)
                                            : least_start_up(scenario.settings);
  if (start != Start::as_given) {
    started.settings.resident = std::min(left.in_old, capacities(scenario.settings).old);
    started.settings.startup = 0;
  }
  Machine model(started);
  model.drop_reasons();
  if (start != Start::as_given) fill_eden(model, left, scenario.variables.limit());
  if (start != Start::as_given && started.settings.tuning.use_tlab)
    leave_tlab(model, start == Start::most);

  const auto ran_out = [&] { return run.ends_out_of_memory && model.refused(); };
  const bool prints = start == Start::most && run.garbage_of_prints != 0;
  Cursor cursor(scenario.statements);
  for (const Statement* next = cursor.next(); next && !ran_out(); next = cursor.next()) {
    if (!is_step(next->op) || model.graph().obstacle(*next)) continue;
    // A print may take the new TLAB, which the next object would have had made to fit it.
    if (prints && model.collected()) model.step(array_of(empty_array));
    model.step(*next);
  }
  return facts_of(model, ran_out(), scenario.variables.size());
}

}  // namespace

// As measured with an empty `main`. From JDK 21 the objects come from the class data archive.
StartUp least_start_up(const Settings& settings) {
  const Bytes other_tlab = Heap(settings).tlab.desired;
  if (settings.policy.jdk >= 21) return {1120 * kib, 0, 8 * kib + other_tlab};
  if (settings.policy.jdk == 8) return {0, 250 * kib, 100 * kib + other_tlab};
  return {0, 440 * kib, 80 * kib + other_tlab};
}

void start_like_java(Settings& settings) {
  if (is_g1(settings.policy)) return;
  settings.tuning.use_tlab = true;
  const StartUp least = least_start_up(settings);
  if (settings.startup == 0)
    settings.startup = std::min(least.live + least.garbage, most_startup(settings));
}

std::vector<std::string> start_up_changes(const Scenario& scenario, const JavaRun& run) {
  const std::vector<std::string> told = ending_of(scenario, run, Start::as_given);
  std::vector<std::string> changes;
  for (const Start start : {Start::least, Start::most}) {
    const std::vector<std::string> other = ending_of(scenario, run, start);
    for (std::size_t i = 0; i < told.size() && changes.size() < most_changes; ++i) {
      if (other[i] != told[i]) changes.push_back(other[i]);
    }
    if (!changes.empty()) break;
  }
  return changes;
}

bool has_jvm(const Settings& settings) {
  return !settings.heap && settings.policy.jdk != 0 &&
         settings.policy == preset_of(settings.policy).policy;
}

std::string options_for(Settings settings) {
  const bool parallel = settings.policy.collector == Collector::parallel;
  const bool use_tlab = std::exchange(settings.tuning.use_tlab, false);
  return fmt::format("{} {} -XX:{}UseTLAB -Xint -Xshare:off{}", format_flags(settings),
                     parallel ? "-XX:+UseParallelGC -XX:ParallelGCThreads=1" : "-XX:+UseSerialGC",
                     use_tlab ? '+' : '-',
                     settings.policy.jdk <= 11 ? " -XX:-UseBiasedLocking" : "");
}

}  // namespace tenure::java

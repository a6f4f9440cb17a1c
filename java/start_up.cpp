#include "tenure/java/start_up.hpp"

#include <fmt/format.h>

#include "tenure/properties/checker/machine.hpp"
#include "tenure/scenario/text/flags.hpp"

namespace tenure::java {
namespace {

constexpr StartUp built_in_eden{0, 450, 550 * kib, "about 1M in Eden, or more with TLABs"};
constexpr StartUp loaded_into_old{1152 * kib, 72, 64 * kib, "about 1M in old, and TLABs in Eden"};
// The TLABs of its threads take up to a twelfth of Eden more.
constexpr Bytes tlab_share = 12;

// Keeps the live objects in `kept`, through the variable after it.
std::vector<Statement> fill_eden(const Settings& settings, const StartUp& real, Variable kept) {
  const Variable piece = after(kept);
  std::vector<Statement> start{{.target = kept, .shape = {Kind::ref_array, real.live_kib}}};
  for (std::uint32_t i = 0; i < real.live_kib; ++i) {
    start.push_back({.target = piece, .shape = {Kind::byte_array, 0, kib - 16}});
    start.push_back({.op = Op::store, .target = kept, .source = piece, .target_index = i});
  }
  const Bytes threshold = settings.tuning.pretenure_bytes;
  const std::uint32_t size = threshold != 0 && threshold <= 32 * kib ? kib : 32 * kib;
  start.push_back({.op = Op::repeat, .amount = real.garbage / size});
  start.push_back({.shape = {Kind::byte_array, 0, size - 16}});
  start.push_back({.op = Op::end});
  return start;
}

Ending ending_of(Scenario scenario, const JavaRun& run, const std::optional<StartUp>& real) {
  const Variable kept = scenario.variables.limit();
  if (real) {
    scenario.settings.resident = std::min(real->in_old, capacities(scenario.settings).old);
    const std::vector<Statement> start = fill_eden(scenario.settings, *real, kept);
    scenario.statements.insert(scenario.statements.begin(), start.begin(), start.end());
    scenario.variables.resize(raw(kept) + 2);
  }
  Machine model(scenario);
  model.drop_reasons();
  Cursor cursor(scenario.statements);
  const auto has_ended = [&] { return run.ends_out_of_memory && model.refused(); };
  for (const Statement* next = cursor.next(); next && !has_ended(); next = cursor.next()) {
    if (is_step(next->op) && !model.graph().obstacle(*next)) model.step(*next);
  }
  By<ObjectId, std::optional<Space>> space_of(model.graph().slots());
  for (const Space space : all_spaces) {
    for (const Cell& cell : model.heap().cells[space]) space_of[cell.id] = space;
  }
  space_of[null_object].reset();
  Ending ending{model.heap().minor_collections, model.heap().full_collections, has_ended(), {}};
  for (Variable variable{}; variable != kept; ++variable) {
    ending.spaces.push_back(space_of[model.graph().value(variable)]);
  }
  return ending;
}

}  // namespace

// Newer JVMs load their own objects from the class data archive.
StartUp start_up_of(const Policy& policy) {
  return policy.preset.starts_with("hotspot") && jdk_of(policy) >= 21 ? loaded_into_old
                                                                      : built_in_eden;
}

std::pair<Ending, Ending> endings_of(const Scenario& scenario, const JavaRun& run) {
  const Ending clean = ending_of(scenario, run, std::nullopt);
  StartUp start = start_up_of(scenario.settings.policy);
  if (const Ending real = ending_of(scenario, run, start); real != clean) return {clean, real};
  const Bytes eden = capacities(scenario.settings).eden;
  start.garbage +=
      (run.has_tlabs ? eden / tlab_share : 0) + std::min(run.garbage_of_prints, 100 * eden);
  return {clean, ending_of(scenario, run, start)};
}

bool has_jvm(const Settings& settings) {
  return !settings.heap && settings.policy.preset.starts_with("hotspot") &&
         settings.policy == preset_of(settings.policy).policy;
}

int jdk_of(const Policy& policy) {
  return std::stoi(std::string(policy.preset.substr(policy.preset.find('-') + 1)));
}

std::string options_for(const Settings& settings) {
  return fmt::format("{} -XX:+UseSerialGC -XX:-UseTLAB -Xint -Xshare:off{}", format_flags(settings),
                     jdk_of(settings.policy) <= 11 ? " -XX:-UseBiasedLocking" : "");
}

}  // namespace tenure::java

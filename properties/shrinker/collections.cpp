// The pass that turns the collections which allocations start into statements.
#include <algorithm>
#include <map>

#include "tenure/properties/checker/machine.hpp"
#include "tenure/properties/shrinker/passes.hpp"

namespace tenure {
namespace {

// Asks for each collection before the allocation that started it, or after that one's loop.
void write_out_collections(Scenario& scenario, const Draft& draft) {
  std::map<std::pair<std::size_t, Op>, std::uint64_t> started;
  Machine machine(scenario, draft.layout);
  machine.on_step = [&](const Statement& statement, ObjectId /*fresh*/) {
    if (statement.op != Op::allocate || !machine.collected()) return;
    const bool minor = machine.trace().has(Outcome::minor_started);
    ++started[{machine.statement(), minor ? Op::gc_minor : Op::gc_full}];
  };
  machine.stand_in_for(draft.profile, count_steps(scenario.statements));

  scenario.statements.clear();
  auto next = started.begin();
  for (Stretch each; each.end < draft.statements.size();) {
    each = draft.extent_of(each.end);
    std::vector<Statement> part = draft.copy_of(each);
    for (; next != started.end() && next->first.first < each.end; ++next) {
      const std::vector<Statement> asked = loop_of(next->second, {{.op = next->first.second}});
      part.insert(each.size() == 1 ? part.begin() : part.end(), asked.begin(), asked.end());
    }
    scenario.statements.insert(scenario.statements.end(), part.begin(), part.end());
  }
}

}  // namespace

// Once collections no longer hang on how full Eden is, most allocations can go.
Edits ask_for_collections(const Draft& draft, Stretch /*whole*/) {
  if (draft.profile.claims == 0) return {};
  return {[&draft](Scenario& s) {
            write_out_collections(s, draft);
            if (!draft.any_capacities || s == draft.scenario) return;
            Capacities& sizes = s.settings.heap.emplace(capacities(draft.scenario.settings));
            sizes.eden = 2 * std::max(sizes.eden, 32 * kib);
            s.settings.sizing = {};
          },
          [&draft](Scenario& s) { write_out_collections(s, draft); }};
}

}  // namespace tenure

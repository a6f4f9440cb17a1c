// Passes that take statements away.
#include <algorithm>

#include "tenure/properties/shrinker/passes.hpp"

namespace tenure {
namespace {

template <class Predicate>
Edit deletion_of(Predicate is_doomed) {
  return [=](Scenario& s) { std::erase_if(s.statements, is_doomed); };
}

// Each choice of spaces gives up the room that a deleted object took in it.
void take_room(Scenario& scenario, unsigned spaces, Bytes bytes) {
  Capacities sizes = capacities(scenario.settings);
  if ((spaces & 1U) != 0) sizes.eden -= bytes;
  if ((spaces & 2U) != 0) sizes.old -= bytes;
  if ((spaces & 4U) != 0) sizes.survivor -= bytes;
  scenario.settings.heap = sizes;
}

}  // namespace

// A lone `repeat` goes with its body, or else its body runs once.
Edits delete_stretch(const Draft& draft, Stretch stretch) {
  Edits edits{[=](Scenario& s) { erase_statements(s, stretch.first, stretch.size()); }};
  if (stretch.size() == 1 && draft.statements[stretch.first].op == Op::repeat)
    edits.insert(edits.begin(), [=](Scenario& s) { s.statements[stretch.first].amount = 0; });
  return edits;
}

// Noise may lie between the statements that matter, so that no stretch is free of them. It then
// differs from them in its kind of statement or in its variables.
Edits delete_alike(const Draft& draft, Stretch /*whole*/) {
  constexpr std::size_t most_groups = 16;  // of variables
  Edits edits;
  for (const Form& form : forms) {
    if (is_brace(form.op) || std::ranges::count(draft.statements, form.op, &Statement::op) < 2)
      continue;
    edits.push_back(deletion_of([op = form.op](const Statement& each) { return each.op == op; }));
  }
  edits.push_back(deletion_of(
      [](const Statement& each) { return each.op == Op::allocate && each.target == no_variable; }));
  const std::size_t variables = draft.scenario.variables.size();
  const std::size_t group = (variables + most_groups - 1) / most_groups;
  for (std::size_t first = 0; first < variables; first += group) {
    edits.push_back(deletion_of([=](const Statement& each) {
      return raw(each.source) - first < group || raw(each.target) - first < group;
    }));
  }
  return edits;
}

// A statement or a loop that only takes up room or adds to a count can go, if another change makes
// up for it.
Edits delete_and_make_up(const Draft& draft, Stretch statement) {
  const std::vector<Statement>& all = draft.statements;
  const Stretch doomed = draft.extent_of(statement.first);
  Edits edits;
  const auto with = [&](auto change) {
    edits.emplace_back([=](Scenario& s) {
      change(s);
      erase_statements(s, doomed.first, doomed.size());
    });
  };
  if (all[doomed.first].op == Op::end) return edits;
  Bytes bytes = 0;
  for (std::size_t i = doomed.first; i < doomed.end; ++i) bytes += draft.bytes_of(i);
  for (unsigned spaces = 1; spaces < 8 && bytes != 0 && draft.any_capacities; ++spaces)
    with([=](Scenario& s) { take_room(s, spaces, bytes); });
  if (bytes != 0 && draft.any_start) with([=](Scenario& s) { s.settings.resident += bytes; });

  const std::uint64_t rounds = doomed.size() > 1 ? all[doomed.first].amount : 1;
  const Stretch near = draft.near(doomed.first);
  for (std::size_t i = near.first; i < near.end; ++i) {
    if (i >= doomed.first && i < doomed.end) continue;
    if (all[i].op == Op::allocate && bytes != 0) {
      with([i, more = bytes / draft.times[i], layout = draft.layout](Scenario& s) {
        Shape& shape = s.statements[i].shape;
        resize_object(shape, layout.size_of(shape) + more, layout);
      });
    }
    if (all[i].op == Op::repeat) {
      with([=](Scenario& s) { s.statements[i].amount += rounds; });
      for (const std::uint64_t factor : {2, 16})
        with([=](Scenario& s) { s.statements[i].amount *= factor; });
      // Of two nested loops, the outer one can count for both.
      if (rounds > 1 && i < doomed.first && draft.extent_of(i).end > doomed.first) {
        edits.emplace_back([=](Scenario& s) {
          s.statements[i].amount *= rounds;
          erase_statements(s, doomed.first);
        });
      }
    }
    // Some statements come in pairs, as `lock` and `unlock` do.
    if (i >= doomed.end && is_step(all[i].op)) with([=](Scenario& s) { erase_statements(s, i); });
  }
  return edits;
}

}  // namespace tenure

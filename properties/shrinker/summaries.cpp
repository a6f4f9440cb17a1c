// Passes that say with a few statements what many did.
#include <algorithm>
#include <map>

#include "tenure/properties/shrinker/passes.hpp"

namespace tenure {
namespace {

constexpr std::size_t longest_round = 16;  // statements

// Rounds of statements that are alike.
struct Series {
  Stretch stretch;
  std::size_t round = 1;

  [[nodiscard]] std::size_t rounds() const { return stretch.size() / round; }
  [[nodiscard]] std::size_t saving() const { return stretch.size() - round; }
};

// How much the index rose from one round to the next, or 0.
std::uint32_t stride_between(const Statement& earlier, const Statement& later) {
  const std::uint32_t index = earlier.source_index + earlier.target_index;
  return may_stride(earlier.op) ? std::max(later.source_index + later.target_index, index) - index
                                : 0;
}

// What the rounds have in common. Where they differ, that may not have mattered.
enum class Likeness : std::uint8_t { everything, variables, kinds };

// Whether a statement goes on with the series that starts at `first`.
bool continues(const std::vector<Statement>& all, std::size_t first, std::size_t round,
               std::size_t index, Likeness likeness) {
  const Statement& now = all[index];
  if (!is_step(now.op) || index < first + round) return is_step(now.op);
  const std::size_t place = first + (index - first) % round;
  Statement model = all[place];
  if (model.op != now.op || likeness == Likeness::kinds) return model.op == now.op;
  if (likeness == Likeness::variables)
    return model.target == now.target && model.source == now.source;
  model.stride = stride_between(model, all[place + round]);
  return in_round(model, (index - first) / round) == now;
}

// Those that a loop would shorten, the longest first, and none that mostly lies in a longer one.
std::vector<Series> series_in(const std::vector<Statement>& all, Likeness likeness) {
  std::vector<Series> found;
  for (std::size_t round = 1; round <= longest_round; ++round) {
    for (std::size_t first = 0, end = 0; first < all.size(); first = end + 1 - round) {
      end = first;
      while (end < all.size() && continues(all, first, round, end, likeness)) ++end;
      const Series series{{first, end - (end - first) % round}, round};
      if (series.stretch.size() > round + 2) found.push_back(series);
      end = std::max(end, first + round);
    }
  }
  std::ranges::stable_sort(found, std::greater(), &Series::saving);
  std::vector<char> is_taken(all.size());
  std::erase_if(found, [&](const Series& each) {
    const auto places = std::span(is_taken).subspan(each.stretch.first, each.stretch.size());
    if (places[places.size() / 2] != 0) return true;
    std::ranges::fill(places, 1);
    return false;
  });
  return found;
}

// Every round does what the first did. An index that rose from round to round still does.
std::vector<Statement> loop_for(const std::vector<Statement>& all, const Series& series) {
  std::vector<Statement> body;
  for (std::size_t i = series.stretch.first; i < series.stretch.first + series.round; ++i) {
    body.emplace_back(all[i]).stride = stride_between(all[i], all[i + series.round]);
  }
  return loop_of(series.rounds(), body);
}

// A loop cannot count through variables, but it can count through an array. So each variable that
// is seldom mentioned becomes an element of one, and is loaded for each use.
void put_variables_in_array(Scenario& scenario) {
  const std::vector<Statement> all = std::move(scenario.statements);
  std::map<Variable, std::size_t> mentions;
  for (const Statement& each : all) {
    for (const Variable variable : {each.source, each.key, each.target}) ++mentions[variable];
  }
  const auto length = static_cast<std::uint32_t>(scenario.variables.size());
  const Variable array = new_variable(scenario);
  const std::array operands{std::pair(&Statement::source, new_variable(scenario)),
                            std::pair(&Statement::key, new_variable(scenario)),
                            std::pair(&Statement::target, new_variable(scenario))};
  std::vector<Statement>& out =
      scenario.statements = {{.target = array, .shape = {Kind::ref_array, length}}};
  for (Statement each : all) {
    std::optional<Statement> store;
    for (const auto& [operand, stand_in] : operands) {
      const Variable variable = each.*operand;
      if (variable == no_variable || mentions[variable] * mentions[variable] > all.size()) continue;
      each.*operand = stand_in;
      if (operand == &Statement::target && assigns(each.op)) {
        store = {
            .op = Op::store, .target = array, .source = stand_in, .target_index = raw(variable)};
      } else {
        out.push_back(
            {.op = Op::load, .target = stand_in, .source = array, .source_index = raw(variable)});
      }
    }
    out.push_back(each);
    if (store) out.push_back(*store);
  }
}

void fold_all(Scenario& scenario, Likeness likeness) {
  std::vector<Series> found = series_in(scenario.statements, likeness);
  std::ranges::sort(found, std::greater(), [](const Series& each) { return each.stretch.first; });
  std::size_t folded = scenario.statements.size();
  for (Series each : found) {
    while (each.stretch.end > folded && each.rounds() > 0) each.stretch.end -= each.round;
    if (each.rounds() < 4) continue;
    replace_stretch(scenario, each.stretch, loop_for(scenario.statements, each));
    folded = each.stretch.first;
  }
}

}  // namespace

Edits fold_series(const Draft& draft, Stretch /*whole*/) {
  std::vector<Series> found;
  for (const Likeness likeness : {Likeness::everything, Likeness::variables, Likeness::kinds})
    std::ranges::copy(series_in(draft.statements, likeness), std::back_inserter(found));
  std::ranges::stable_sort(found, std::greater(), &Series::saving);
  if (found.empty()) return {};
  Edits edits;
  for (const Likeness likeness : {Likeness::variables, Likeness::everything}) {
    edits.emplace_back([=](Scenario& s) { fold_all(s, likeness); });
    edits.emplace_back([=](Scenario& s) {
      put_variables_in_array(s);
      fold_all(s, likeness);
    });
  }
  for (const Series& series : found) {
    const Stretch stretch = series.stretch;
    edits.emplace_back(
        [=](Scenario& s) { replace_stretch(s, stretch, loop_for(s.statements, series)); });
    edits.emplace_back([series, stretch, &draft](Scenario& s) {
      const std::vector<Statement> last = draft.copy_of({stretch.end - series.round, stretch.end});
      replace_stretch(s, stretch, loop_of(series.rounds(), last));
    });
  }
  return edits;
}

// However an array got its many objects, one loop can give it as many. The new objects lie
// otherwise, so it may take one more of them, or the opposite order.
Edits fill_by_loop(const Draft& draft, Stretch statement) {
  const std::vector<Statement>& all = draft.statements;
  const Variable array = all[statement.first].target;
  const std::uint32_t length = all[statement.first].shape.refs;
  if (all[statement.first].op != Op::allocate || array == no_variable || length < 2) return {};
  // The writes to the array, and the statements that assigned what they store.
  std::vector<std::size_t> replaced;
  std::map<Variable, std::size_t> assigned;
  for (std::size_t i = 0; i < all.size(); ++i) {
    if (i > statement.first && all[i].target == array) {
      if (assigns(all[i].op)) break;
      if (assigned.contains(all[i].source)) replaced.push_back(assigned[all[i].source]);
      replaced.push_back(i);
    }
    if (assigns(all[i].op) && all[i].target != array && all[i].target != no_variable)
      assigned[all[i].target] = i;
  }
  if (replaced.size() < 4) return {};
  std::size_t place = replaced.back() + 1;
  while (draft.times[place - 1] > draft.times[statement.first]) ++place;
  Edits edits;
  for (const bool shifts : {false, true}) {
    for (const std::uint32_t count : {length, length + 1}) {
      edits.emplace_back([=](Scenario& s) {
        const Variable item = new_variable(s);
        std::vector<Statement> body{
            {.target = item},
            {.op = Op::copy,
             .target = array,
             .source = array,
             .target_index = 1,
             .amount = count - 1},
            {.op = Op::store, .target = array, .source = item, .stride = shifts ? 0U : 1U}};
        if (!shifts) body.erase(body.begin() + 1);
        s.statements[statement.first].shape.refs = count;
        replace_stretch(s, {place, place}, loop_of(count, body));
        erase_statements(s, replaced);
      });
    }
  }
  return edits;
}

// A stretch or a loop that only moves the collector along becomes a collection, one object that
// takes as much room, or a loop of its largest allocation. Two rounds are shorter written out.
Edits summarize(const Draft& draft, Stretch stretch) {
  if (stretch.size() == 1) stretch = draft.extent_of(stretch.first);
  std::uint64_t count = 0;
  Bytes bytes = 0;
  Statement largest;
  for (std::size_t i = stretch.first; i < stretch.end; ++i) {
    const Statement& each = draft.statements[i];
    if (each.op != Op::allocate) continue;
    count += draft.times[i];
    bytes += draft.bytes_of(i);
    if (draft.layout.size_of(each.shape) >= draft.layout.size_of(largest.shape)) largest = each;
  }
  Edits edits;
  const auto with = [&](const std::vector<Statement>& summary) {
    edits.emplace_back([=](Scenario& s) { replace_stretch(s, stretch, summary); });
  };
  if (stretch.size() == 3 && draft.statements[stretch.first].op == Op::repeat)
    with({draft.statements[stretch.first + 1], draft.statements[stretch.first + 1]});
  if (count < 2) return edits;
  const std::uint64_t times = std::max<std::uint64_t>(draft.times[stretch.first], 1);
  for (const Statement& each : draft.collections()) with({each});
  Statement all_in_one{.target = largest.target};
  resize_object(all_in_one.shape, bytes / times, draft.layout);
  with({all_in_one});
  for (const std::uint64_t factor : {1, 16}) with(loop_of(factor * count / times, {largest}));
  return edits;
}

}  // namespace tenure

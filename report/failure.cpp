#include "tenure/report/failure.hpp"

#include <fmt/ranges.h>

#include <charconv>
#include <utility>

#include "tenure/report/roster.hpp"
#include "tenure/scenario/text/characters.hpp"

namespace tenure::report {
namespace {

// "#1, as table, [0] = b, weak [2] = c key d"
std::string portrait_of(const Moment& moment, ObjectId id, const Names& names, std::size_t most) {
  const Graph& graph = moment.graph;
  std::vector<std::string> parts = traits_of(moment, id);
  if (!names[id].starts_with('#'))
    parts.insert(parts.begin(), fmt::format("#{}", raw(graph[id].number)));
  // An object's own slot is often its only name.
  const auto target = [&](ObjectId other) {
    return names.is_held(other) ? names[other] : fmt::format("#{}", raw(graph[other].number));
  };
  std::size_t count = 0;
  for (std::uint32_t index = 0; index < graph[id].refs.size(); ++index) {
    const ObjectId ref = graph[id].refs[index];
    if (ref != null_object && count++ < most)
      parts.push_back(fmt::format("[{}] = {}", index, target(ref)));
  }
  if (count > most) parts.push_back(counted(count - most, "more reference"));
  count = 0;
  graph.ties().for_each_entry([&](Link link, const WeakTable& /*table*/, const Entry& entry) {
    if (link.holder != id || count++ >= most) return;
    parts.push_back(fmt::format("weak [{}] = {}{}", link.index, target(entry.value),
                                entry.key != null_object ? " key " + target(entry.key) : ""));
  });
  if (count > most) parts.push_back(counted(count - most, "more weak reference"));
  return fmt::to_string(fmt::join(parts, ", "));
}

}  // namespace

std::vector<ObjectId> named_in_failure(const Moment& moment) {
  const Graph& graph = moment.graph;
  const std::optional<Violation>& violation = moment.playback.violation;
  std::vector<ObjectId> ids;
  // As in "the age of #3 (b, byte[8])".
  const std::string words =
      violation ? violation->what + violation->expected + violation->actual : "";
  for (std::size_t sign = 0; (sign = words.find('#', sign)) != std::string::npos;) {
    std::uint64_t number = 0;
    std::from_chars(words.data() + ++sign, words.data() + words.size(), number);
    for (ObjectId id{1}; number != 0 && id < graph.limit(); ++id) {
      if (raw(graph[id].number) == number) ids.push_back(id);
    }
  }
  return ids;
}

void tell_failure(const Moment& moment, const Detail& detail, Lines& lines) {
  const Playback& playback = moment.playback;
  if (!playback.violation) return;
  const Rule rule = playback.violation->rule;
  lines.push_back(
      {Tone::alarm, 1, "violation", fmt::format("{}: {}", name_of(rule), claim_of(rule))});
  std::string label = "earlier";
  for (const Statement& statement : moment.past.means) {
    lines.push_back(
        {Tone::plain, 1, std::exchange(label, ""),
         fmt::format("line {}: {}", statement.line,
                     text::harmless(format_statement(playback.scenario, statement), 200))});
  }

  std::vector<ObjectId> involved = named_in_failure(moment);
  const Statement& step = moment.statement;
  const Variable holder = writes_field(step.op) ? step.target : no_variable;
  for (const Variable operand : {holder, step.source, step.key}) {
    if (operand != no_variable) involved.push_back(moment.past.roots[operand]);
  }
  involved.push_back(moment.fresh);
  const Marks tied = tied_objects(moment.graph);
  Roster roster(moment, detail, Names::When::after_step);
  const Names& names = roster.names();
  for (ObjectId id{1}; id < moment.graph.limit(); ++id) {
    if (moment.graph[id].number == no_number) continue;
    const auto remark = [&] { return portrait_of(moment, id, names, detail.most_objects); };
    // Tied objects have groups of their own, so that no crowd of plain ones hides them.
    const int plain = tied[id] == 0 ? 1 : 0;
    if (std::ranges::count(involved, id) != 0) {
      roster.add(Tone::alarm, "involved", 0, id, remark);
    } else if (names.is_reachable(id)) {
      roster.add(Tone::young, "live", 1 + plain, id, remark);
    } else {
      roster.add(Tone::plain, "dead", 3 + plain, id, remark);
    }
  }
  Lines objects;
  roster.write(objects);
  if (!objects.empty())
    lines.push_back({Tone::minor, 1, "The program's objects, as this step should leave them"});
  lines.insert(lines.end(), objects.begin(), objects.end());
}

}  // namespace tenure::report

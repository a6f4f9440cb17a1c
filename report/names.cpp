#include "tenure/report/names.hpp"

#include <fmt/format.h>

#include "tenure/scenario/reach.hpp"
#include "tenure/scenario/text/characters.hpp"

namespace tenure::report {

Names::Names(const Moment& moment, When when) : moment_(moment), paths_(moment.graph.slots()) {
  if (!moment.graph.ties().empty()) {
    Reach held(moment.graph);
    held.add_pins();
    live_ = held.marks();
    live_[null_object] = 0;
  }
  std::vector<ObjectId> queue;
  const auto reach = [&](ObjectId id, const Path& path) {
    if (id == null_object || has_path(id)) return;
    paths_[id] = path;
    queue.push_back(id);
  };
  for (Variable variable{}; variable < moment.past.roots.limit(); ++variable) {
    const ObjectId id =
        when == When::during_step ? moment.past.roots[variable] : moment.value(variable);
    reach(id, {1, variable});
    // Of several variables, the one that made the object names it best.
    if (id != null_object && moment.past.births[id].variable == variable) {
      paths_[id].variable = variable;
    }
  }
  for (std::size_t next = 0; next < queue.size();) {
    const ObjectId holder = queue[next++];
    const std::vector<ObjectId>& refs = moment.graph[holder].refs;
    for (std::uint32_t index = 0; index < refs.size(); ++index) {
      reach(refs[index], {paths_[holder].depth + 1, paths_[holder].variable, holder, index});
    }
  }
}

std::string Names::operator[](ObjectId id) const {
  constexpr std::uint32_t deepest_spelled = 4;
  const Graph& graph = moment_.graph;
  if (!has_path(id)) {
    const Variable first = moment_.past.births[id].variable;
    if (first == no_variable) return fmt::format("#{}", raw(graph[id].number));
    if (id == moment_.fresh) return name_of_variable(graph, first);
    return fmt::format("#{} (was {})", raw(graph[id].number), name_of_variable(graph, first));
  }
  const std::string root = name_of_variable(graph, paths_[id].variable);
  if (paths_[id].depth > deepest_spelled)
    return fmt::format("#{} (via {})", raw(graph[id].number), root);
  std::string indexes;
  for (; !is_held(id); id = paths_[id].holder) {
    indexes.insert(0, fmt::format("[{}]", paths_[id].index));
  }
  return root + indexes;
}

std::vector<std::string> traits_of(const Moment& moment, ObjectId id) {
  const Graph& graph = moment.graph;
  const Ties& ties = graph.ties();
  std::vector<std::string> traits;
  if (graph[id].type != no_word) traits.push_back("as " + name_of(graph[id].type));
  if (const auto table = ties.tables.find(id); table != ties.tables.end())
    traits.push_back(
        fmt::format("weak({}={})", name_of(table->second.weakness), table->second.size));
  if (graph[id].hashed) traits.emplace_back("hashed");
  if (graph[id].locks > 0) traits.emplace_back("locked");
  if (ties.pins.contains(id)) traits.emplace_back("pinned");
  if (const auto finalizer = ties.finalizers.find(id); finalizer != ties.finalizers.end())
    traits.push_back(fmt::format("finalizer (line {})", finalizer->second.statement.line));
  const auto registered =
      std::ranges::find(graph.registered(), id, [&](Variable each) { return graph.value(each); });
  if (registered != graph.registered().end())
    traits.push_back("held via " + name_of(graph.root_kind(*registered)));
  if (const auto roots = ties.tables.find(null_object); roots != ties.tables.end()) {
    const std::vector<Entry>& entries = roots->second.entries;
    if (const auto root = std::ranges::find(entries, id, &Entry::value); root != entries.end())
      traits.push_back("in weak root " +
                       name_of_variable(graph, static_cast<Variable>(root - entries.begin())));
  }
  return traits;
}

Marks tied_objects(const Graph& graph) {
  Marks tied(graph.slots());
  graph.ties().for_each_entry([&](Link link, const WeakTable& /*table*/, const Entry& entry) {
    tied[link.holder] = tied[entry.key] = tied[entry.value] = 1;
  });
  for (const ObjectId id : graph.anchors()) tied[id] = 1;
  tied[null_object] = 0;
  return tied;
}

std::string name_of_variable(const Graph& graph, Variable variable) {
  return text::harmless(graph.name(variable), 40);
}

}  // namespace tenure::report

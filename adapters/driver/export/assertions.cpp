// What a violation broke, in terms of what the program's variables lead to.
#include "tenure/scenario/reach.hpp"
#include "writer.hpp"

namespace tenure::driver {
namespace {

// A step from a variable or an object to an object.
struct Edge {
  ObjectId holder = null_object;
  std::uint32_t index = 0;
  std::string_view function{};
  bool operator==(const Edge&) const = default;
};

// For each live object, the last edge of a shortest way to it that does not take `avoided`.
std::map<ObjectId, Edge> edges_in(const Graph& graph, const std::optional<Edge>& avoided) {
  const Reach live(graph);
  std::map<ObjectId, Edge> edges;
  std::vector<ObjectId> met;
  const auto meet = [&](ObjectId id, const Edge& edge) {
    if (id != null_object && edge != avoided && edges.emplace(id, edge).second) met.push_back(id);
  };
  for (std::uint32_t index = 0; const ObjectId id : graph.roots())
    meet(id, {null_object, index++, "load"});
  for (std::size_t next = 0; next < met.size();) {
    const ObjectId holder = met[next++];
    for (std::uint32_t index = 0; const ObjectId id : graph[holder].refs)
      meet(id, {holder, index++, "load"});
    if (!graph[holder].is_weak || graph.ties().tables.at(holder).weakness != Weakness::keys)
      continue;
    for (std::uint32_t index = 0; const Entry& entry : graph.ties().tables.at(holder).entries) {
      if (live.has(entry.key)) meet(entry.value, {holder, index, "load_weak"});
      ++index;
    }
  }
  return edges;
}

ObjectId numbered(const Graph& graph, ObjectNumber number) {
  for (ObjectId id{1}; id < graph.limit(); ++id) {
    if (graph[id].number == number) return id;
  }
  return null_object;
}

}  // namespace

// Gives `start` the value of the variable that the assertions begin at.
Code Writer::assertions_in(const Graph& graph, const Violation& violation, Code& start) {
  const auto follow = [&](const Edge& edge, const Code& holder) {
    const Variable variable{edge.index};
    if (edge.holder != null_object)
      return enclosed(
          language_.body(edge.function, {{'o', holder}, {'i', std::to_string(edge.index)}}));
    if (edge.function == "load") return value(variable, graph.root_kind(variable));
    return enclosed(language_.body("weak_read", {{'o', read(name(variable, "weak"))}}));
  };
  // Empty if there is none that a reader would follow.
  const auto way_to = [&](ObjectId id, const std::optional<Edge>& avoided = std::nullopt) -> Code {
    constexpr std::size_t longest = 64;
    const std::map<ObjectId, Edge> edges = edges_in(graph, avoided);
    std::vector<Edge> way;
    for (; edges.contains(id); id = way.back().holder) way.push_back(edges.at(id));
    Code code;
    for (; !way.empty() && way.size() <= longest; way.pop_back()) {
      code = follow(way.back(), code);
      if (start.empty()) start = code;
    }
    return code;
  };
  const auto claim = [&](std::string_view how, const Code& one, const Code& other) {
    return language_.syntax("assert", {{"v", compare(how, one, other)}});
  };

  const Site& site = violation.site;
  const ObjectId object = site.object != no_number ? numbered(graph, site.object) : null_object;
  const Code holder = way_to(object);
  if (site.object != no_number && holder.empty()) return "";
  if (violation.rule == Rule::payload_intact) {
    const Code filled =
        language_.body("filled", {{'o', holder}, {'n', std::to_string(telling_byte)}});
    return language_.syntax("assert", {{"v", filled}});
  }
  if (!site.index) return "";

  const Edge edge{object, *site.index, site.is_weak ? "load_weak" : "load"};
  const ObjectId expected = site.is_weak            ? graph.ties()[{object, edge.index}].value
                            : object != null_object ? graph[object].ref(edge.index)
                                                    : graph.value(Variable{edge.index});
  const Code actual = follow(edge, holder);
  if (start.empty()) start = actual;
  if (expected == null_object || violation.rule == Rule::weak_cleared)
    return claim("same", actual, null());
  if (const Code other = way_to(expected, edge); !other.empty() && violation.actual != "null")
    return claim("same", actual, other);
  Code claims = claim("differs", actual, null());
  for (Variable each{}; each < graph.roots().limit() && violation.actual != "null"; ++each) {
    if (graph.value(each) != null_object && graph.value(each) != expected)
      claims = joined({claims, claim("differs", actual, value(each, graph.root_kind(each)))});
  }
  return claims;
}

Code Writer::assertions(const Rehearsal& rehearsal, const Violation& violation) {
  if (std::ranges::count(mentioned_, finalizer_flag) != 0) {
    const char* const how = violation.rule == Rule::finalizer_runs ? "differs" : "same";
    return language_.syntax("assert", {{"v", compare(how, read(finalizer_flag), null())}});
  }
  if (violation.site.object == no_number && !violation.site.index) return "";
  std::array<Code, 2> starts;
  Code late = assertions_in(rehearsal.late(), violation, starts[0]);
  const Code soon = assertions_in(rehearsal.soon(), violation, starts[1]);
  if (late == soon) return late;
  // A correct collector may have left that variable null.
  return late.empty() ? unless_null(starts[1], soon) : unless_null(starts[0], late);
}

}  // namespace tenure::driver

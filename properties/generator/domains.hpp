// The domains of the statement table, on a graph. Whoever draws or lists statements goes by these.
#pragma once

#include "tenure/scenario/graph.hpp"

namespace tenure {

inline bool is_in(Domain domain, Variable variable, const Graph& graph) {
  const ObjectId id = graph.value(variable);
  const Object& object = graph[id];
  switch (domain) {
    case Domain::object:
      return id != null_object;
    case Domain::references:
      return object.shape.refs != 0;
    case Domain::elements:
      return object.shape.kind == Kind::ref_array && object.shape.refs != 0;
    case Domain::array:
      return id != null_object && object.shape.kind != Kind::instance;
    case Domain::payload:
      return object.shape.bytes != 0;
    case Domain::locked:
      return object.locks != 0;
    case Domain::pinned:
      return graph.ties().pins.contains(id);
    case Domain::entries:
      return object.is_weak;
    case Domain::keyed_entries:
      return object.is_weak && has_keys(graph.ties().tables.at(id).weakness);
    case Domain::weak_root:
      return graph.ties()[{null_object, raw(variable)}].value != null_object;
  }
  return false;
}

constexpr bool has_entries(Domain domain) {
  return domain == Domain::entries || domain == Domain::keyed_entries;
}

// Every index of a variable in this domain is below this.
inline std::uint32_t places_in(Domain domain, Variable variable, const Graph& graph) {
  const ObjectId id = graph.value(variable);
  return has_entries(domain) ? graph.ties().tables.at(id).size : graph[id].shape.refs;
}

}  // namespace tenure

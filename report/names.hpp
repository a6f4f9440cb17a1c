#pragma once

#include <string>
#include <vector>

#include "tenure/report/playback.hpp"

namespace tenure::report {

// What the program calls each object: "a", "t[3]", or for one that it cannot reach "#7 (was a)".
class Names {
 public:
  enum class When : std::uint8_t { during_step, after_step };
  Names(const Moment& moment, When when);

  std::string operator[](ObjectId id) const;
  [[nodiscard]] bool is_held(ObjectId id) const { return paths_[id].depth == 1; }  // by a variable
  [[nodiscard]] bool is_reachable(ObjectId id) const {
    return has_path(id) || (id < live_.limit() && live_[id] != 0);
  }

 private:
  // The shortest way from a variable, whose own object has depth 1.
  struct Path {
    std::uint32_t depth = 0;
    Variable variable = no_variable;
    ObjectId holder = null_object;
    std::uint32_t index = 0;
  };

  [[nodiscard]] bool has_path(ObjectId id) const { return paths_[id].depth != 0; }

  const Moment& moment_;
  Marks live_;  // only where a pin or an ephemeron may hold what no path leads to
  By<ObjectId, Path> paths_;
};

// What sets an object apart from a plain one: "as closure", "pinned", "weak keys".
std::vector<std::string> traits_of(const Moment& moment, ObjectId id);
// The objects that hold or are in a weak reference, are pinned, or have a finalizer.
Marks tied_objects(const Graph& graph);

// Safe to print, and not too long.
std::string name_of_variable(const Graph& graph, Variable variable);

}  // namespace tenure::report

// The program's view of the heap: variables, objects and references. No policy changes it.
#pragma once

#include <algorithm>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "tenure/scenario/observation.hpp"
#include "tenure/scenario/scenario.hpp"
#include "tenure/scenario/ties.hpp"

namespace tenure {

struct Object {
  ObjectNumber number = no_number;  // none in a free slot
  Shape shape;
  bool hashed = false;
  bool is_weak = false;         // it has a table among the ties
  bool was_registered = false;  // as a key, or by a kind of root
  bool was_stored = false;      // so another object may hold it
  Word type = no_word;
  std::uint32_t rewrites = 0;
  std::uint64_t locks = 0;  // held now
  std::uint64_t times_locked = 0;
  Bytes size = 0;              // as it was allocated
  std::vector<ObjectId> refs;  // those past its end are null

  [[nodiscard]] ObjectId ref(std::uint32_t index) const {
    return index < refs.size() ? refs[index] : null_object;
  }

  // Each object that it refers to, in order and at least once. It may pass null too.
  template <class Visit>
  void for_each_target(Visit visit) const {
    // Large arrays are mostly runs of one value, which are skipped a block at a time.
    constexpr std::size_t block = 8;
    std::span<const ObjectId> rest = refs;
    for (ObjectId last = null_object; rest.size() >= block; rest = rest.subspan(block)) {
      std::uint32_t news = 0;
      for (const ObjectId id : rest.first<block>()) news |= raw(id) ^ raw(last);
      if (news == 0) continue;
      for (const ObjectId id : rest.first<block>()) visit(last = id);
    }
    for (const ObjectId id : rest) visit(id);
  }
};

class Graph {
 public:
  // `names` must outlive the graph.
  Graph(const By<Variable, std::string>& names, const Layout& layout);

  const Object& operator[](ObjectId id) const { return objects_[id]; }
  [[nodiscard]] std::size_t slots() const { return objects_.size(); }
  [[nodiscard]] ObjectId limit() const { return objects_.limit(); }
  [[nodiscard]] const Layout& layout() const { return layout_; }

  // What each variable holds.
  [[nodiscard]] const By<Variable, ObjectId>& roots() const { return roots_; }
  [[nodiscard]] ObjectId value(Variable variable) const {
    return variable == no_variable ? null_object : roots_[variable];
  }
  [[nodiscard]] const std::string& name(Variable variable) const { return names_[variable]; }

  // The kind of root by which it holds its object, if it is no plain slot.
  [[nodiscard]] Word root_kind(Variable variable) const {
    return variable < root_kinds_.limit() ? root_kinds_[variable] : no_word;
  }
  // The variables that have one, the latest last.
  [[nodiscard]] const std::vector<Variable>& registered() const { return registered_; }

  [[nodiscard]] const Ties& ties() const { return ties_; }
  // The weak reference that a statement reads or writes.
  [[nodiscard]] Link link_of(const Statement& statement) const;
  // Whether the collector has had a say in what the variables hold.
  [[nodiscard]] bool is_open_ended() const { return open_ended_; }

  // Why the statement cannot run now: a null or out-of-range index, say.
  [[nodiscard]] std::optional<std::string> obstacle(const Statement& statement) const {
    const Snag snag = snag_in(statement);
    if (snag.cause == nullptr) return std::nullopt;
    return explain(snag);
  }

  // A `new` has two halves, since the variable keeps its old object while the heap collects.
  ObjectId begin_new(const Statement& statement);
  // `allocated` is null when memory ran out, and then the variable keeps its value.
  void finish_new(Variable target, ObjectId allocated);
  // Any other step.
  void apply(const Statement& statement);

  // What the collector may do in the middle of a step. Each leaves a notice.
  void clear(Link link);
  // Runs an object's finalizer. Returns its statement, less an action that cannot run now.
  Statement finalize(ObjectId id, const Statement& under_way);
  void drop_notices() { ties_.notices.clear(); }

  // What the model holds beside the variables, since no policy knows of pins, finalizers or keys.
  [[nodiscard]] std::vector<ObjectId> anchors() const;
  // Whether the variables or the anchors reach each id.
  [[nodiscard]] Marks reachable() const;
  // The same as a list, in time that goes by its length alone.
  [[nodiscard]] const std::vector<ObjectId>& list_reachable() const;
  // Frees the slots of the objects that are not marked, and clears the weak references to them.
  void keep_only(const Marks& marks);

  // Throws std::logic_error if an invariant of the graph does not hold.
  void check() const;

  // "#3 (b, byte[1024])"
  [[nodiscard]] std::string describe(ObjectId id) const;
  // "weak root w", or "weak entry 2 of #1 (t, Object[0])"
  [[nodiscard]] std::string describe(Link link) const;

 private:
  // graph_obstacles.cpp
  struct Snag {
    const char* cause = nullptr;  // a format, of the variable's name, its shape and an index
    Variable variable = no_variable;
    std::uint64_t index = 0;
  };
  [[nodiscard]] Snag snag_in(const Statement& statement) const;
  [[nodiscard]] Snag snag_in_weak(const Statement& statement) const;
  [[nodiscard]] std::string explain(const Snag& snag) const;

  // graph_ties.cpp
  void write_entry(Link link, ObjectId key, ObjectId id);
  void read_entry(const Statement& statement, Part part);
  void register_root(Variable variable, Word kind);
  void unregister_root(Variable variable);
  void untie(const Marks& kept);

  void assign(Variable variable, ObjectId id);
  void store(ObjectId holder, std::uint32_t index, ObjectId id);
  void copy(const Statement& statement);

  const By<Variable, std::string>& names_;
  Layout layout_;
  By<Variable, ObjectId> roots_;
  enum Assigned : char { strongly = 1, weakly = 2 };
  By<Variable, char> assigned_;
  By<Variable, Word> root_kinds_;
  std::vector<Variable> registered_;
  Ties ties_;
  bool open_ended_ = false;
  By<ObjectId, Object> objects_;
  std::vector<ObjectId> free_slots_;
  mutable std::vector<ObjectId> pending_;  // room for reachable() to work in
  mutable Marks listed_;
  ObjectNumber created_ = no_number;
};

// An array of another length.
constexpr Shape with_length(Shape shape, std::uint64_t length) {
  (shape.kind == Kind::byte_array ? shape.bytes : shape.refs) = static_cast<std::uint32_t>(length);
  return shape;
}

// "byte[1024]", "Object[4]" or "object(refs=1, bytes=1)"
std::string to_string(Shape shape);

}  // namespace tenure

// Which objects some others lead to, in linear time, ephemerons included.
#pragma once

#include <functional>
#include <unordered_map>
#include <unordered_set>

#include "tenure/scenario/graph.hpp"

namespace tenure {

class Reach {
 public:
  // How to treat the entries of a weak object that has been reached.
  enum class Hold : std::uint8_t {
    nothing,
    value_by_key,  // as an ephemeron
    everything,    // as far as a weak read could lead
  };
  using Judge = std::function<Hold(Link, const WeakTable&, const Entry&)>;
  static Hold as_declared(Link /*link*/, const WeakTable& table, const Entry& /*entry*/) {
    return table.weakness == Weakness::keys ? Hold::value_by_key : Hold::nothing;
  }

  // Starts with what the variables reach. It has the `dead_ends`, and goes on from none of them.
  explicit Reach(const Graph& graph, Judge judge = as_declared,
                 const std::unordered_set<ObjectId>& dead_ends = {});

  // Each adds all that these lead to.
  void add(ObjectId id);
  void add_pins();
  void add_finalizable();

  [[nodiscard]] const Marks& marks() const { return marks_; }
  [[nodiscard]] bool has(ObjectId id) const { return marks_[id] != 0; }
  // It is here only because it was added: nothing here leads to it.
  [[nodiscard]] bool is_top(ObjectId id) const { return marks_[id] == added; }
  [[nodiscard]] std::size_t count() const { return count_; }

 private:
  enum How : char { added = 1, led_to = 2 };
  void reach(ObjectId id, How how);
  void enter_table(ObjectId holder);
  void spread();

  const Graph& graph_;
  Judge judge_;
  Marks marks_;
  std::size_t count_ = 0;
  std::vector<ObjectId> pending_;
  std::unordered_multimap<ObjectId, ObjectId> values_by_key_;  // that wait for their keys
};

// The objects that the program could ever see again, and `fresh`.
Marks ever_visible(const Graph& graph, ObjectId fresh);

}  // namespace tenure

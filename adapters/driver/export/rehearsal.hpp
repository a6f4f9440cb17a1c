// What a scenario's statements meet, found by playing it with no collector.
//
// A collector chooses when weak references are cleared and when finalizers run. So it is played
// twice, with each as late and as soon as can be, and a program must allow for both.
#pragma once

#include <deque>
#include <set>

#include "tenure/properties/checker/driver.hpp"
#include "tenure/properties/subject/profile.hpp"

namespace tenure::driver {

// What a statement adds to the depth of loops.
constexpr int nesting_of(Op op) { return op == Op::repeat ? 1 : (op == Op::end ? -1 : 0); }

// What a variable held, in all the times that one statement ran.
struct Held {
  bool null = false;
  bool object = false;
  std::set<Word> root_kinds;
};

struct Met {
  std::map<Variable, Held> variables;
  Held weak_root;  // that it reads: whether null or an object was last written
  std::set<Word> threads;
  std::uint64_t most_runs = 0;  // in one playing
  bool was_skipped = false;
  bool had_culprit = false;  // as its new object, or as its source
};

class Rehearsal {
 public:
  // The scenario must outlive it.
  Rehearsal(const Scenario& scenario, const Profile& profile, ObjectNumber culprit);

  const Met& operator[](std::size_t statement) const { return met_[statement]; }
  // Whether each statement always runs on one thread, and finds one kind of root in each variable.
  [[nodiscard]] bool is_steady() const;
  // How each playing ended.
  [[nodiscard]] const Graph& late() const { return drivers_[0].graph; }
  [[nodiscard]] const Graph& soon() const { return drivers_[1].graph; }

 private:
  std::vector<Met> met_;
  std::deque<Driver> drivers_;
};

// The same steps, with the first round of each outermost loop written out.
std::vector<Statement> peeled(const std::vector<Statement>& statements);

}  // namespace tenure::driver

// The order of one step, and of a run. Checking a subject, verifying a log, telling a story and
// generating a scenario differ only in the stage that the steps are played on.
#pragma once

#include <atomic>
#include <optional>
#include <string>
#include <vector>

#include "tenure/model/heap.hpp"
#include "tenure/properties/checker/fuel.hpp"
#include "tenure/properties/checker/violation.hpp"
#include "tenure/scenario/graph.hpp"
#include "tenure/scenario/input_error.hpp"

namespace tenure {

// Where a run is, for whoever must say so after a crash or a hang.
struct Position {
  std::atomic<std::uint64_t> step = 0;
  std::atomic<std::uint64_t> statement = 0;
  std::atomic<Bytes> heap_bytes = 0;
  std::atomic<bool> closing = false;
  std::atomic<std::uint64_t> beats = 0;  // it stands still only while one statement runs

  void beat() { beats.store(beats.load(std::memory_order_relaxed) + 1, std::memory_order_relaxed); }
};

// A statement of a user's file that cannot run.
class StatementError : public InputError {
 public:
  StatementError(std::uint32_t its_line, const std::string& cause)
      : InputError(cause), line(its_line) {}
  std::uint32_t line;
};

// Whether the graph and the model's heap check their own invariants after each collection. They do
// in a sanitized build, and where TENURE_CHECK_STRUCTURES is set, as it is for the tests.
extern const bool checks_structures;

class Driver;

// A heap, and whoever watches it. Any function may throw Breach, which ends the run.
class Stage {
 public:
  virtual ~Stage() = default;

  // Why this heap cannot run a statement that the program could.
  [[nodiscard]] virtual std::optional<std::string> obstacle(const Statement& /*statement*/) const {
    return std::nullopt;
  }
  // Whether that is so whatever the variables hold.
  [[nodiscard]] virtual bool lacks(const Statement& /*statement*/) const { return false; }
  virtual void start() {}

  // Has Driver::step() called, on whichever thread the step belongs.
  virtual void play(Driver& driver, const Statement& statement);
  // The three parts of a step. `fresh` is the object of a `new`, which no variable holds until
  // look() is over: a collection in that step finds the variable's earlier object alive.
  // perform() returns false if the heap refused, and then the step has no effect on the graph.
  virtual bool perform(const Statement& statement, ObjectId fresh) = 0;
  virtual void look(const Statement& statement, ObjectId fresh) = 0;
  virtual void settle(const Statement& statement, ObjectId fresh) = 0;

  virtual void expect(const Statement& /*statement*/) {}
  virtual void finish() {}
};

class Driver {
 public:
  // The scenario must outlive the driver.
  Driver(const Scenario& scenario, const Layout& layout)
      : graph(scenario.variables, layout), scenario_(scenario) {}

  // Plays one step that has no obstacle.
  void step(const Statement& statement, Stage& stage) {
    ++steps;
    fuel.burn(work_of(statement));
    const bool allocates = statement.op == Op::allocate;
    graph.drop_notices();
    const ObjectId fresh = allocates ? graph.begin_new(statement) : null_object;
    const bool done = stage.perform(statement, fresh);
    if (done) graph.apply(statement);
    stage.look(statement, fresh);
    if (allocates) graph.finish_new(statement.target, done ? fresh : null_object);
    stage.settle(statement, fresh);
  }

  // Plays the scenario. A statement that cannot run is a StatementError. It is skipped if
  // `lenient`, or if the collector's own choices may be the cause. Returns false if steps were left
  // when it had burnt `most_work`.
  bool run(Stage& stage, bool lenient = false, Position* position = nullptr,
           Work most_work = unlimited);

  // Keeps a run's first violation, with the place where it was seen.
  void record(Violation seen);
  // After a walk: lets the graph forget the objects that are not marked.
  void keep_only(const Marks& marks);
  // The same, for those that the model's heap no longer has.
  void keep_only(const Heap& heap, const Config& config);

  Graph graph;
  std::uint64_t steps = 0;
  Fuel fuel;
  std::optional<Violation> violation;
  std::vector<std::size_t> skipped;  // statements, by index, each once
  std::uint64_t skips = 0;

 private:
  const Scenario& scenario_;
  std::optional<std::size_t> statement_;
};

}  // namespace tenure

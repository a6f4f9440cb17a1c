// Writes a scenario one statement at a time. It runs the model as it goes, so that a move can see
// which statements can run, how far each comparison is from its boundary, and what all has cost.
#pragma once

#include <span>
#include <utility>

#include "tenure/properties/checker/machine.hpp"
#include "tenure/properties/generator/habits.hpp"
#include "tenure/properties/generator/sizes.hpp"

namespace tenure::generator {

class Builder {
 public:
  struct Variables {
    std::uint32_t common;     // any move may assign these, which come first
    std::uint32_t spare = 0;  // claim() hands these out
  };
  // The model runs with these settings. The plan must outlive the builder. The scenario does
  // without the capabilities in `left_out`.
  Builder(Settings settings, const Plan& its_plan, Dice& its_dice, Variables variables,
          std::uint32_t left_out = 0);
  Builder(const Builder&) = delete;
  Builder& operator=(const Builder&) = delete;

  // Appends a step. It returns false, and appends nothing, if the step cannot run.
  bool write(Statement statement);
  // The same, with whatever the scenario's habits add to it.
  bool add(const Statement& statement);
  // Appends the statements as they are, less those that cannot run. Their braces need not match.
  void write_all(std::span<const Statement> statements);

  void allocate(Variable target, Shape shape) { add({.target = target, .shape = shape}); }
  void assign(Variable target, Variable source = no_variable) {
    add({.op = Op::assign, .target = target, .source = source});
  }
  void store(Variable holder, std::uint32_t index, Variable value) {
    add({.op = Op::store, .target = holder, .source = value, .target_index = index});
  }

  // Makes a loop of what `body` appends. It returns the rounds, which are fewer if no work is left.
  template <class Body>
  std::uint64_t repeat(std::uint64_t rounds, Body body) {  // NOLINT(misc-no-recursion): loops nest
    if (rounds == 0) return 0;
    // Where a step is a whole collection, one in each round would use up the work long before that.
    const bool steps = rounds <= 256 || habits.steps_in_long_loops;
    const std::uint32_t rarity = std::exchange(habits.step_rarity, steps ? habits.step_rarity : 0);
    const std::size_t first = scenario_.statements.size();
    body();
    habits.step_rarity = rarity;
    return close_loop(first, rounds);
  }
  void repeat(std::uint64_t rounds, const Statement& statement) {
    repeat(rounds, [&] { add(statement); });
  }
  // A telling number of rounds, which take about this much work at most.
  template <class Body>
  void repeat_for(Work most, Body body) {
    const std::size_t first = scenario_.statements.size();
    const Work each = cost_of(body);
    close_loop(first, telling_count(most / each, dice));
  }

  [[nodiscard]] Work work() const { return machine_.fuel().used() + surcharge_; }
  [[nodiscard]] Work work_left() const { return limit_ - std::min(limit_, work()); }
  [[nodiscard]] Work work_of_collection() const { return machine_.fuel().walk() + overhead_; }
  // Lets `body` write, with this much work left.
  template <class Body>
  void within(Work allowance, Body body) {
    const Work outer = std::exchange(limit_, work() + allowance);
    body();
    limit_ = outer;
  }
  // Lets `body` write, and returns the work that it took, or 1.
  template <class Body>
  Work cost_of(Body body) {
    const Work before = work();
    body();
    return std::max<Work>(work() - before, 1);
  }

  // Variables come into use in order, as a reader numbers them. This is the first that is not.
  [[nodiscard]] Variable unused() const { return unused_; }
  // How many of the common variables are in use.
  [[nodiscard]] std::uint32_t in_use() const { return std::min(raw(unused_), common_); }
  // A common variable to assign.
  Variable any_target();
  // The first unused variable, which no move will assign. The caller must assign it at once.
  Variable claim();
  [[nodiscard]] std::uint64_t claims_left() const {
    return scenario_.variables.size() - std::max(raw(unused_), common_);
  }

  [[nodiscard]] const Graph& graph() const { return machine_.graph(); }
  [[nodiscard]] const Heap& heap() const { return machine_.heap(); }
  [[nodiscard]] const Config& config() const { return machine_.config(); }
  [[nodiscard]] const Capacities& capacities() const { return config().capacities; }
  [[nodiscard]] Bytes free_in(Space space) const { return free_bytes(config(), heap(), space); }
  [[nodiscard]] const Object& object_in(Variable each) const {
    return graph()[graph().value(each)];
  }
  [[nodiscard]] std::uint32_t refs_in(Variable each) const { return object_in(each).shape.refs; }
  [[nodiscard]] std::uint64_t steps() const { return machine_.steps(); }

  Case finish() &&;

  const Plan& plan;
  const Profile& profile = plan.profile;
  Dice& dice;
  Habits habits;
  Variable table = no_variable;  // the latest large array, which gets more than its share

 private:
  bool run(const Statement& statement);
  std::size_t replay(std::size_t first, std::uint64_t round);
  std::uint64_t close_loop(std::size_t first, std::uint64_t most_rounds);

  Scenario scenario_;
  Machine machine_;
  // A collection takes as long as this many steps do, even of an empty heap: a JVM is another
  // process, and an interpreter has many objects of its own.
  Work overhead_ = profile.has(TENURE_IS_JVM) ? 4096 : (profile.has(TENURE_SLOW) ? 32 : 0);
  Work surcharge_ = 0;
  Work limit_ = unlimited;
  std::uint32_t common_;
  Variable unused_{};
};

}  // namespace tenure::generator

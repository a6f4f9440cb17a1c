// Writes a scenario one move at a time. It runs the model as it goes, so it knows which statements
// can run and how far each comparison is from its boundary.
#pragma once

#include <array>
#include <functional>
#include <span>
#include <vector>

#include "tenure/properties/checker/machine.hpp"
#include "tenure/properties/generator/scenarios.hpp"

namespace tenure {

class Author {
 public:
  // `variables` is how many the statements given to add() may use. The plan must outlive it.
  // `blinding` are those of a runtime's capabilities that would spoil the scenario.
  Author(Settings settings, const Plan& plan, Dice& dice, std::size_t variables = 0,
         std::uint32_t blinding = 0);
  Author(const Author&) = delete;
  Author& operator=(const Author&) = delete;

  // The first and the last statements that a runtime's capabilities call for.
  void open_runtime();
  void close_runtime();

  // Every step of every move passes through this. It returns false if the step cannot run.
  bool add(Statement statement);
  // Appends a statement without running it, for what only the subject has room for.
  void add_unseen(const Statement& statement) { scenario_.statements.push_back(statement); }
  // Appends the statements as they are, less those that cannot run. Their braces need not match.
  void add_all(std::span<const Statement> statements);

  // Makes a loop of what `body` appends. It returns the rounds, which the work limit may cut short.
  using Body = std::function<void()>;
  std::uint64_t repeat(std::uint64_t rounds, const Body& body);
  // As many rounds as this much work allows, or a telling number of fewer.
  void repeat_within(Work most, const Body& body);
  void add_loop(std::uint64_t rounds, std::span<const Statement> body);

  // Appends one random move, which is a statement or a few.
  void improvise() { make_move(all_moves_); }
  // The same, of the moves that are cheap in a heap of any size.
  void improvise_lightly() { make_move(light_moves_); }
  // Each of those once, whatever the mix.
  void make_each_light_move();
  // Allocates garbage until the subject must have started a collection of its own.
  void provoke();
  // Allocates many times the heap's size around a small live set.
  void churn();
  // On a fresh heap: fails a promotion so that the full collection cannot empty to-space.
  void jam_survivor_spaces();

  // If the scenario takes steps: starts a cycle, lets `meanwhile` write, and sees the cycle out.
  void within_a_cycle(const Body& meanwhile);
  // For one collection, only a finalizer or an ephemeron holds this variable's object, if the
  // scenario uses either.
  void hang_by_a_thread(Variable variable);

  // The moves then leave the earlier variables to the caller, who must have assigned them.
  void keep_off_variables_before(Variable first) { first_own_ = first; }

  [[nodiscard]] Work work() const { return machine_.fuel().used() + work_; }
  [[nodiscard]] Work work_of_collection() const {
    return machine_.fuel().walk() + (profile_.has(TENURE_IS_JVM) ? jvm_collection : 0);
  }
  std::uint64_t work_limit = ~std::uint64_t{0};

  [[nodiscard]] const Capacities& capacities() const { return machine_.config().capacities; }
  [[nodiscard]] Shape shape_in(Variable variable) const { return object_in(variable).shape; }
  [[nodiscard]] Variable variables() const { return mentioned_; }  // the first that is not in use
  [[nodiscard]] std::uint64_t steps() const { return machine_.steps(); }
  Case finish() &&;

 private:
  enum class Cost : std::uint8_t {
    light,
    heavy,   // it goes by the size of the heap
    pauses,  // the same, and it collects
  };
  struct Move {
    void (Author::*make)();
    std::uint32_t weight;
    Cost cost = Cost::light;
    Capability needs = Capability::none;
  };
  // The table: moves.cpp.
  static std::span<const Move> moves();
  using Mix = std::vector<std::uint32_t>;  // the running total of the weights of used_moves_
  void draw_habits();
  void make_move(const Mix& mix);

  // Moves on the graph: graph_moves.cpp.
  void new_object();
  void new_garbage();
  void new_telling_object();
  void store();
  void store_new_object();
  void load();
  void alias();
  void drop();
  void hash();
  void lock();
  void unlock();
  void build_list();

  // Moves on large arrays: table_moves.cpp.
  void new_table();
  void copy();
  void copy_table();
  void flood_table();
  void fill_table();

  // Moves on the policy: policy_moves.cpp.
  void pause();
  void full_collection();
  void age();
  void aim_at_allocation();
  void aim_at_survivors();
  void aim_at_guarantee();
  void aim_at_promotion();
  void aim_at_full_collection();

  // Moves on a runtime: runtime_moves.cpp.
  void step();
  void many_steps();
  void finish_cycle();
  void interrupt_cycle();
  void move_reference();
  void fill_in_order();
  void turn_knob();
  void register_root();
  void unregister_root();
  void resize();
  void rewrite();
  void pin();
  void unpin();
  void refuse();
  void overwrite(Variable holder, std::uint32_t index, Variable value);
  void put_away(Variable carrier);
  void hold_by_kind(Variable target, Variable source);

  // Moves on weak references and finalizers: runtime_weak_moves.cpp.
  void set_weak_root();
  void get_weak_root();
  void store_weak();
  void load_weak();
  void chain_entries();
  void finalize();
  void collect_twice();
  void add_finalizer(Variable variable);
  void let_go_perhaps(Variable variable, Variable spared);
  Variable any_referent(Variable spared);
  Variable new_weak_holder(std::uint64_t entries);
  Variable any_weak_holder();
  [[nodiscard]] const WeakTable* table_in(Variable holder) const;

  // What a runtime adds to every move: runtime_habits.cpp.
  void draw_runtime_habits(std::uint32_t blinding);
  void colour(Statement& statement);
  void precede(const Statement& statement);
  void follow(const Statement& statement);
  void give_type(Statement& statement);
  void give_way(Statement& statement);
  bool make_weak(Statement& statement, std::uint64_t entries);
  void set(const Vocabulary::Knob& knob);
  Statement any_step();
  std::size_t any_row(std::size_t count);
  bool happens(std::uint32_t rarity) { return rarity != 0 && dice_.one_in(rarity); }
  [[nodiscard]] bool uses(Capability capability) const {
    return (runtime_.capabilities & bit_of(capability)) != 0;
  }

  bool run(const Statement& statement);
  bool write(const Statement& statement);
  std::size_t replay(std::size_t first, std::uint64_t round);
  std::uint64_t write_loop(const Body& body, const std::function<std::uint64_t()>& count_rounds);

  void allocate(Variable target, Shape shape);
  void allocate_about(Variable target, Bytes size);
  void new_family(Variable parent, Variable spared);
  void collect_somehow();
  void leave_in_old(Bytes free);
  [[nodiscard]] Statement eden_filler(Bytes size) const;

  Shape small_shape();
  Shape shape_of_size(Bytes size);
  Bytes near(Bytes size);
  std::uint32_t index_in(Variable holder);
  Variable any_own() { return Variable{raw(first_own_) + dice_.below(own_count())}; }
  [[nodiscard]] std::uint32_t own_count() const { return raw(mentioned_) - raw(first_own_); }
  Variable any_target();
  Variable any_source();
  template <class Predicate>
  Variable any_variable(Predicate suits);
  Variable any_holder();

  [[nodiscard]] const Object& object_in(Variable variable) const {
    return machine_.graph()[machine_.graph().value(variable)];
  }
  [[nodiscard]] Bytes free_in(Space space) const {
    return free_bytes(machine_.config(), machine_.heap(), space);
  }

  const Plan& plan_;
  const Profile& profile_ = plan_.profile;
  Dice& dice_;
  Scenario scenario_;
  Machine machine_;
  static constexpr Work jvm_collection = 4096;
  Work work_ = 0;  // beside what the machine has burnt
  Variable first_own_{};
  Variable mentioned_{};  // variables come into use in order, as a reader numbers them

  Variable table_ = no_variable;  // the latest large array, which gets more than its share

  // Each scenario has habits of its own. Leaving out some moves, kinds and sizes lets the others
  // pile up into states that an even mix would rarely reach.
  std::vector<void (Author::*)()> used_moves_;
  Mix all_moves_;
  Mix light_moves_;
  std::array<Kind, 3> kinds_{Kind::byte_array, Kind::ref_array, Kind::instance};
  std::vector<Shape> favourites_;  // if there are any, most objects have one of these shapes
  Bytes small_bytes_ = 0;
  std::uint64_t provocations_ = 0;  // so many more of its pauses are the subject's own
  struct {
    std::uint32_t capabilities = 0;  // of the subject's, those that this scenario uses
    bool colours = false;            // any of the rarities is not 0
    bool steps_in_long_loops = false;
    // One statement in this many gets each. With 0, none does.
    std::uint32_t step_rarity = 0;
    std::uint32_t type_rarity = 0;
    std::uint32_t way_rarity = 0;
    std::uint32_t weak_rarity = 0;
    std::uint32_t finalizer_rarity = 0;
    std::uint32_t refusal_rarity = 0;
    std::uint32_t root_rarity = 0;
    std::uint64_t work = 0;       // of most steps
    std::uint64_t favourite = 0;  // picks the usual row of each of the adapter's lists, unless 0
  } runtime_;
};

template <class Predicate>
Variable Author::any_variable(Predicate suits) {
  Variable variable = any_own();
  for (std::uint32_t tried = 0; tried < own_count(); ++tried) {
    if (suits(object_in(variable))) return variable;
    if (++variable == mentioned_) variable = first_own_;
  }
  return no_variable;
}

}  // namespace tenure

// Runs Java as far as it is known without a JVM, and writes what it does to the heap as a scenario.
// A listing has no branch, so one pass through its text, into calls and round loops, is the run.
#pragma once

#include <map>

#include "tenure/java/listing/outline.hpp"
#include "tenure/java/listing/script.hpp"
#include "tenure/scenario/text/numbers.hpp"

namespace tenure::java {

class Interpreter {
 public:
  explicit Interpreter(text::Program& program) : script_(program) {}

  // Both pass what they run: classes and methods, or one statement among a scenario's own.
  void run_listing(Scanner& in);
  void run_statement(Scanner& in);
  // Whether this place is in a method that never ran, or in the comments above it.
  [[nodiscard]] bool is_idle(std::size_t offset) const;

  text::Constants constants;           // the fields that a scenario's own statements can use
  std::optional<std::size_t> listing;  // where its first class or method starts
  std::string_view main_class;
  std::optional<std::size_t> hot_at;  // the loop or the call from which a JVM may have compiled
  Bytes garbage = 0;                  // about the most that the library's calls leave in a JVM

 private:
  // No JVM compiles a loop before 10,000 rounds, or a method before 100 calls.
  static constexpr std::uint64_t hot = 10'000;
  static constexpr std::uint64_t heat_of_a_call = 100;

  // A local, a static field, or all that is true of one field in every instance.
  struct Slot {
    std::string_view name;
    Type type;
    std::string_view variable = {};
    Known known = {};
    std::size_t since = 0;  // the depth of the block that first assigned it
    const Member* field = nullptr;
    bool is_shared = false;  // with a scenario's own statements, which may assign it

    bool operator==(const Slot&) const = default;
  };

  // If a round of a loop leaves this as it was, the next round will do the same.
  struct State {
    std::deque<Slot> locals;
    std::map<std::pair<const Class*, std::string_view>, Slot> fields;
    std::set<const void*> loaded;  // classes, and calls of the library
    std::size_t doubt = 0;         // the depth of the block in which a local's fate is not known

    bool operator==(const State&) const = default;
  };

  struct Frame {
    const Class* owner = nullptr;
    Value self = {};
    std::size_t first_local = 0;
    bool has_stale_slots = false;  // a block has ended, and the JVM still has its locals
  };

  // An expression that may yet be assigned: a variable, a part of `value`, or else just `value`.
  struct Term {
    Value value = {};
    Slot* slot = nullptr;
    std::optional<Type> part = {};
    std::uint32_t index = 0;
  };

  // statements.cpp
  void statement();
  void simple_statement();
  Slot& declare(std::string_view name, Type type, bool is_shared);
  void block();
  void loop();
  std::uint64_t rounds_left(const Slot& counter, double& step);
  void leave_block(std::size_t first_local, bool is_certain);
  void spend(std::size_t work, std::uint64_t heat = 0);

  // expressions.cpp
  Value expression();
  Value operation(Value left, std::string_view after);
  Term operand();
  Term primary();
  Term named(const Scanner& at);
  Term member(const Value& whole);
  std::optional<Term> field(const Class* owner, std::string_view name, const Value& self);
  Value load(const Term& term);
  Value store(const Term& term, const Value& value);
  double constant(const Value& value);
  std::uint32_t count(const Value& value);

  // calls.cpp
  Value creation();
  Value construct(const Class& made, bool has_arguments);
  void initialize(const Class& owner);
  Value collect_or_allocate(const Statement& statement, const Known& known = {});
  std::vector<Value> arguments();
  const Class* find_class(Type type);
  const Member* find_method(const Class* owner, std::string_view name, std::size_t parameters);
  Value call(const Member& method, const Value& receiver, const std::vector<Value>& given);
  Value method_call(const Scanner& at, const Value& receiver);
  Value text_of(const Value& value, std::string_view name = "toString");

  Script script_;
  Outline outline_;
  Scanner in_{""};
  State state_;
  Frame frame_;
  std::size_t depth_ = 0;    // of blocks and calls
  std::size_t nesting_ = 0;  // of expressions
  Counters used_;            // those that have decided a size, an index or a bound
  Scanner doubt_at_{""};
  std::map<const Member*, bool> is_running_;  // of each method that has been called
  std::uint64_t chances_to_collect_ = 0;
  std::uint64_t heat_ = 0;
  std::size_t work_ = 0;
};

}  // namespace tenure::java

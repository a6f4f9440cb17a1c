// The statements that Java turns into, and the variables that they use.
#pragma once

#include <set>
#include <vector>

#include "tenure/java/listing/values.hpp"
#include "tenure/scenario/text/program.hpp"

namespace tenure::java {

class Script {
 public:
  explicit Script(text::Program& program) : program_(program) {}

  // A variable that nothing else uses: `a`, or else `a$2`.
  std::string_view reserve(std::string_view name);
  // The variable of exactly this name, which a scenario's own statements may use too.
  std::string_view share(std::string_view name) { return *taken_.insert(name).first; }
  void give_up(std::string_view variable) { taken_.erase(variable); }
  [[nodiscard]] bool scenario_has(std::string_view name) const { return program_.has(name); }

  // These use up a temporary among their operands, as the JVM's instructions do.
  void add(const Statement& statement, const Value& target = {}, const Value& source = {});
  Value produce(const Statement& statement, const Known& known, const Value& source = {});
  void assign(std::string_view variable, const Value& value);
  void discard(const Value& value);
  // The value in a temporary, which outlasts the variable that it came from. Another's temporary
  // will do, unless it must be `its_own`.
  Value hold(const Value& value, bool its_own = false);
  void end_local(std::string_view variable);

  [[nodiscard]] std::size_t size() const { return steps_.size(); }
  // Makes a loop of the statements from `first` on.
  void repeat(std::size_t first, std::uint64_t rounds);
  // Takes back the last ends of locals, so that a run ends with its objects under their names.
  void keep_last_locals();
  // Hands the statements to the program.
  void flush();

  Scanner at{""};                     // the Java statement that is running
  std::string_view purpose = "this";  // the name that a temporary takes, after a `$`

 private:
  struct Step {
    Statement statement;
    std::string_view target;
    std::string_view source;
    Scanner at;
    bool is_end = false;  // of a local or a temporary
  };

  [[nodiscard]] std::string_view operand(const Value& value) const;
  [[nodiscard]] bool was_just_made(const Value& value) const;

  text::Program& program_;
  std::vector<Step> steps_;
  std::set<std::string> names_;
  std::set<std::string_view> taken_;
};

}  // namespace tenure::java

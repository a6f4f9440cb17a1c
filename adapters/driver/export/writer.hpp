// The pieces of a program. Both its statements and its assertions are made of these.
#pragma once

#include "language.hpp"
#include "rehearsal.hpp"

namespace tenure::driver {

class Writer {
 public:
  Writer(const Scenario& scenario, const Language& language);

  // statements.cpp
  [[nodiscard]] Code statements(const Rehearsal& rehearsal, const Violation& violation);
  // assertions.cpp: empty if a program cannot see that.
  [[nodiscard]] Code assertions(const Rehearsal& rehearsal, const Violation& violation);
  // writer.cpp: with a declaration of each variable that has been mentioned.
  [[nodiscard]] Code program(const Code& body) const;

 private:
  static constexpr const char* finalizer_flag = "finalized";

  // writer.cpp. A variable has a twin for each kind of root, and one for its weak root.
  Code name(Variable variable, std::string_view twin = "");
  Code mention(const Code& name);
  [[nodiscard]] Code read(const Code& name) const {
    return language_.syntax("read", {{"x", name}});
  }
  Code value(Variable variable, Word root_kind);
  [[nodiscard]] Code null() const { return language_.syntax("null"); }
  [[nodiscard]] Code assign(const Code& name, const Code& value) const;
  [[nodiscard]] Code call(std::string_view kind, const Language::Operands& operands = {},
                          std::string_view name = "") const;
  [[nodiscard]] Code compare(std::string_view how, const Code& one, const Code& other) const;
  [[nodiscard]] Code unless_null(const Code& value, const Code& body) const;
  [[nodiscard]] Code repeat(const Code& counter, std::uint64_t rounds, const Code& body) const;

  // statements.cpp
  Code guarded(const Statement& statement);
  Code effect(const Statement& statement);
  [[nodiscard]] Code steering(const Statement& statement) const;
  Code value(Variable variable);
  Code set(Variable variable, const Code& value);
  [[nodiscard]] Code make(const Statement& statement) const;
  [[nodiscard]] Code index(const Statement& statement, std::uint32_t first) const;
  Code if_objects(std::initializer_list<Variable> variables, const Code& then,
                  const Code& otherwise);
  Code copy(const Statement& statement);
  Code with_function(std::string_view syntax, const Code& body, Code& function);
  Code finalize(const Statement& statement);
  [[nodiscard]] Code fill(const Code& object) const;

  // assertions.cpp
  Code assertions_in(const Graph& graph, const Violation& violation, Code& start);

  const Scenario& scenario_;
  const Language& language_;
  std::vector<Code> names_;      // of the scenario's variables
  std::vector<Code> mentioned_;  // in order
  int functions_ = 0;

  // Of the statement that is being written.
  const Met* met_ = nullptr;
  Rule rule_ = Rule::crash;
  std::size_t depth_ = 0;  // of loops
};

// A payload that is asserted is filled with this, and every other stays zero.
constexpr int telling_byte = 42;

}  // namespace tenure::driver

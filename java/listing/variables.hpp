// Java's names as a scenario's variables, and when a local variable stops being a root.
#pragma once

#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "tenure/java/listing/tokens.hpp"
#include "tenure/scenario/text/numbers.hpp"
#include "tenure/scenario/text/program.hpp"

namespace tenure::java {

// What names mean at one place in a listing.
struct Scope {
  text::Constants constants;
  std::unordered_map<std::string_view, std::string_view> locals;  // to their scenario's names
  bool is_local = false;                                          // false among the fields
};

class Variables {
 public:
  explicit Variables(text::Program& program) : program_(program) {}

  void declare(std::string_view name);
  // Makes `NAME.length` a constant, if the listing assigns this name nowhere else.
  void declare_length(std::string_view name, std::uint32_t length);
  // Makes `CLASS.NAME` the same constant as a field.
  void declare_qualified(std::string_view name);
  // Passes the `CLASS.` before a field that no local hides.
  void skip_class(Scanner& in) const;
  void count_assignments(Scanner listing, std::size_t end);
  // The variable whose name stands here, to be read or to be assigned.
  [[nodiscard]] Variable assigned(const Scanner& at) const;
  Variable assign(const Scanner& at);
  [[nodiscard]] bool is_variable(const Scanner& at) const { return program_.has(name_at(at)); }
  // Holds a value on its way into an array, until the next statement.
  Variable temporary(const Scanner& at);

  // Adds a statement, once the locals that have died are null. So the last ones never become null,
  // and a run ends with its objects still under their names.
  void add(const Statement& statement, const Scanner& at);
  // Whether the last allocation went into a local, or nowhere.
  [[nodiscard]] bool made_loose_object() const {
    return made_ == no_variable || is_held_.contains(made_);
  }
  void drop(Variable variable, const Scanner& at) { dead_.emplace_back(variable, at); }

  struct Mark {
    std::size_t declared;
    std::size_t held;
  };
  [[nodiscard]] Mark mark() const { return {declared_.size(), held_.size()}; }
  [[nodiscard]] bool holds_since(Mark mark) const { return held_.size() > mark.held; }
  // Ends the locals that were declared since the mark, and drops those first assigned since.
  void release(Mark mark, const Scanner& at);
  // Whether the locals first assigned since the mark keep their objects past this place is not
  // known. Until they are released, whatever could collect is refused.
  void doubt(Mark mark, const Scanner& at);

  Scope scope;
  std::string_view class_name;

 private:
  [[nodiscard]] std::string_view name_at(const Scanner& at) const;

  text::Program& program_;
  std::set<std::string, std::less<>> local_names_;  // all that a local ever had
  std::unordered_set<std::string_view> taken_;
  std::vector<std::string_view> declared_;
  std::vector<Variable> held_;  // the locals that have a value, in order
  std::unordered_set<Variable> is_held_;
  std::vector<std::pair<Variable, Scanner>> dead_;
  std::unordered_set<Variable> is_null_;
  Statement last_;
  Variable made_ = no_variable;
  std::unordered_map<std::string_view, std::size_t> assignments_;
  std::set<std::string> dotted_names_;
  std::optional<std::pair<Mark, Scanner>> doubt_;
};

}  // namespace tenure::java

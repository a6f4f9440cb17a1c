#pragma once

#include <functional>

#include "tenure/report/explain.hpp"
#include "tenure/report/names.hpp"

namespace tenure::report {

// Objects under their labels, in columns: the first few of each kind, and a count of the rest.
class Roster {
 public:
  Roster(const Moment& moment, const Detail& detail, Names::When when)
      : moment_(moment), detail_(detail), names_(moment, when) {}

  // Groups go in the order of `kind`. Only a listed object's remark is asked for.
  void add(Tone tone, std::string_view label, int kind, ObjectId id,
           const std::function<std::string()>& remark);
  void write(Lines& lines) const;

  [[nodiscard]] const Names& names() const { return names_; }

 private:
  struct Row {
    std::string name;
    std::string shape;
    std::string remark;
  };
  struct Group {
    Tone tone;
    std::string_view label;
    int kind;
    std::vector<Row> rows;
    std::size_t held_rows = 0;  // these come first, and are the last to be left out
    std::uint64_t objects = 0;
    Bytes bytes = 0;
  };

  const Moment& moment_;
  const Detail& detail_;
  Names names_;
  std::vector<Group> groups_;
};

}  // namespace tenure::report

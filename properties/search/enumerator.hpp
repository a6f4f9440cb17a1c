// Lists every scenario over an alphabet, shortest first.
//
// It leaves out a scenario that is another with its variables renamed, and one with a statement
// that cannot run or that asks nothing of the subject, as `hash` of null does. It goes by the
// program's graph alone, and merges no two scenarios. It lists the prefixes of longer ones too,
// since a run ends with a walk of the heap, and a later statement may hide what that would show.
#pragma once

#include "tenure/properties/generator/alphabet.hpp"
#include "tenure/properties/search/ingredients.hpp"

namespace tenure {

// A place in that list.
struct Bookmark {
  std::uint64_t index = 0;
  std::vector<std::uint32_t> path;  // its heap and then its statements, by place in the alphabet
};

class Enumerator {
 public:
  // It stands before the first scenario of this length.
  Enumerator(const Plan& plan, Exclusions exclusions, std::size_t length);
  Enumerator(const Plan& plan, Exclusions exclusions, const Bookmark& start);

  // Less what the exclusions keep out of every case.
  [[nodiscard]] const Alphabet& alphabet() const { return alphabet_; }
  [[nodiscard]] const std::vector<std::uint32_t>& path() const { return path_; }
  [[nodiscard]] Scenario scenario() const;

  // Goes to the next scenario of the same length. If there is none, it returns false and stands
  // before the first that is longer.
  bool next();

 private:
  // What some first statements leave, if each call succeeds. Where a `new` fails instead, the
  // subject sees the same calls as in the scenario whose `new` has no variable, which is listed.
  struct Prefix {
    Graph graph;
    Variable unused{};
  };

  [[nodiscard]] bool may_follow(const Prefix& prefix, const Statement& statement) const;
  const Prefix& prefix();
  bool push(std::uint32_t choice);
  std::uint32_t pop();

  Profile profile_;
  Exclusions exclusions_;
  Alphabet alphabet_;
  std::vector<Statement> opening_;  // that the exclusions put first, as `pace off`
  std::size_t length_;
  std::vector<std::uint32_t> path_;
  std::vector<Prefix> prefixes_;  // by length, as far as they have been asked for
};

template <class Archive>
void fields(Archive& a, Bookmark& b) {
  a(b.index, b.path);
}

}  // namespace tenure

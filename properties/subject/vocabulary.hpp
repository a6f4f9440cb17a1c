// The things that an adapter names, and which objects each of them suits.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "tenure/scenario/graph.hpp"
#include "tenure/subject.h"

namespace tenure {

constexpr std::size_t most_phases = 16;

// Each list is in the adapter's own order, and has no zero that stands for "any".
struct Vocabulary {
  struct Type {
    Word word;
    Kind kind;
    std::uint32_t most_refs;
    std::uint32_t most_bytes;

    [[nodiscard]] bool takes(Shape shape) const {
      return shape.kind == kind && shape.refs <= most_refs && shape.bytes <= most_bytes;
    }
  };
  struct Way {
    Word word;
    tenure_sorts holders;
    tenure_sorts values;
    tenure_indexes indexes;
  };
  struct RootKind {
    Word word;
    tenure_discipline discipline;
  };
  struct Action {
    Word word;
    tenure_sorts objects;  // none if it takes none
  };
  struct Name {
    Word word;
  };
  struct Value {  // as a statement holds it
    Word setting;
    std::uint64_t amount;
    bool operator==(const Value&) const = default;
  };
  struct Knob {
    Word word;
    std::vector<Value> values;  // empty for a range
    std::uint32_t least;
    std::uint32_t most;
    bool only_at_start;

    // What set_knob() is given for this statement.
    [[nodiscard]] std::optional<std::uint32_t> value_in(const Statement& statement) const;
  };

  std::vector<std::string> names;  // of all the words, for another process to learn
  std::vector<Type> types;
  std::vector<Way> ways;
  std::vector<RootKind> root_kinds;
  std::vector<Knob> knobs;
  std::vector<Action> actions;
  std::vector<Name> threads;
  std::vector<Name> phases;
  tenure_sorts resizable = 0;
  tenure_sorts finalizable = 0;
  tenure_sorts weak_targets = TENURE_ANY_OBJECT | TENURE_NULL_VALUE;
  std::array<tenure_weak_support, 4> weak{};  // by Weakness; none stands for the weak roots

  [[nodiscard]] const tenure_weak_support& support(Weakness weakness) const {
    return weak[static_cast<std::size_t>(weakness)];
  }
  [[nodiscard]] tenure_sorts sort_of(Kind kind, Word type) const;
  [[nodiscard]] tenure_sorts sort_of(const Object& object) const {
    return object.number == no_number ? TENURE_NULL_VALUE : sort_of(object.shape.kind, object.type);
  }
  [[nodiscard]] bool suits(const Way& way, const Statement& store, const Graph& graph) const;

  // Each ends a sentence that starts with the subject's name: why it could never run the statement,
  // and why it cannot just now.
  [[nodiscard]] std::optional<std::string> lack(const Statement& statement) const;
  [[nodiscard]] std::optional<std::string> limit(const Statement& statement,
                                                 const Graph& graph) const;
};

// The row with this word, or null.
template <class Row>
const Row* row_for(const std::vector<Row>& rows, Word word) {
  const auto row = std::ranges::find(rows, word, &Row::word);
  return row != rows.end() ? &*row : nullptr;
}
template <class Row>
std::uint32_t index_of(const std::vector<Row>& rows, Word word) {
  return static_cast<std::uint32_t>(row_for(rows, word) - rows.data());
}

// Throws InputError, naming what is wrong with the declaration.
Vocabulary vocabulary_of(const tenure_subject& subject);

}  // namespace tenure

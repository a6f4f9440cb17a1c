#include "tenure/properties/subject/vocabulary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace tenure {
namespace {

template <class Row>
std::optional<std::string> unless_named(const std::vector<Row>& rows, Word word,
                                        const char* thing) {
  if (row_for(rows, word) != nullptr) return std::nullopt;
  std::vector<std::string> known;
  known.reserve(rows.size());
  for (const Row& row : rows) known.push_back(name_of(row.word));
  if (known.empty()) known.emplace_back("none");
  return fmt::format("has no {} named {}: it has {}", thing, name_of(word), fmt::join(known, ", "));
}

std::string values_of(const Vocabulary::Knob& knob) {
  if (knob.values.empty()) return fmt::format("{} to {}", knob.least, knob.most);
  std::vector<std::string> names;
  names.reserve(knob.values.size());
  for (const auto& [setting, amount] : knob.values)
    names.push_back(setting != no_word ? name_of(setting) : fmt::to_string(amount));
  return fmt::to_string(fmt::join(names, " or "));
}

std::optional<std::string> limit_on_roots(const Vocabulary& vocabulary, const Statement& statement,
                                          const Graph& graph) {
  const auto is = [&](Word kind, tenure_discipline discipline) {
    return kind != no_word && row_for(vocabulary.root_kinds, kind)->discipline == discipline;
  };
  const std::vector<Variable>& all = graph.registered();
  const Variable target = statement.target;
  if (const Word kind = graph.root_kind(target); is(kind, TENURE_SCOPED)) {
    const Variable latest = *std::find_if(
        all.rbegin(), all.rend(), [&](Variable each) { return graph.root_kind(each) == kind; });
    if (latest != target)
      return fmt::format("lets go of its {} roots last in, first out: assign {} first",
                         name_of(kind), graph.name(latest));
  }
  const ObjectId id = graph.value(statement.source);
  if (statement.op != Op::assign || !is(statement.word, TENURE_SET) || !graph[id].was_registered)
    return std::nullopt;
  for (const Variable other : all) {
    if (other == target || graph.value(other) != id || graph.root_kind(other) != statement.word)
      continue;
    return fmt::format("takes an object only once as a {} root, and {} has this one",
                       name_of(statement.word), graph.name(other));
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::uint32_t> Vocabulary::Knob::value_in(const Statement& statement) const {
  if (values.empty()) {
    const bool in_range =
        statement.setting == no_word && statement.amount >= least && statement.amount <= most;
    return in_range ? std::optional<std::uint32_t>(statement.amount) : std::nullopt;
  }
  const auto value = std::ranges::find(values, Value{statement.setting, statement.amount});
  return value != values.end() ? std::optional<std::uint32_t>(value - values.begin())
                               : std::nullopt;
}

tenure_sorts Vocabulary::sort_of(Kind kind, Word type) const {
  return type == no_word ? TENURE_PLAIN(static_cast<int>(kind))
                         : TENURE_TYPE(index_of(types, type));
}

bool Vocabulary::suits(const Way& way, const Statement& store, const Graph& graph) const {
  const Object& holder = graph[graph.value(store.target)];
  return (way.holders & sort_of(holder)) != 0 &&
         (way.values & sort_of(graph[graph.value(store.source)])) != 0 &&
         (way.indexes != TENURE_FIRST_INDEX || store.target_index == 0) &&
         (way.indexes != TENURE_LAST_INDEX || store.target_index + 1 == holder.shape.refs);
}

std::optional<std::string> Vocabulary::lack(const Statement& statement) const {
  const Word word = statement.word;
  if (statement.op == Op::set_knob) {
    const Knob* knob = row_for(knobs, word);
    if (knob == nullptr) return unless_named(knobs, word, "knob");
    if (!knob->value_in(statement))
      return fmt::format("takes {} for {}", values_of(*knob), name_of(word));
  }
  if (form_of(statement.op).needs == Capability::actions) {
    const Action* action = row_for(actions, word);
    if (action == nullptr) return unless_named(actions, word, "action");
    if ((action->objects != 0) != (statement.op == Op::act_on))
      return fmt::format("takes {} object for {}", action->objects != 0 ? "an" : "no",
                         name_of(word));
  }
  if (statement.op == Op::switch_thread) return unless_named(threads, word, "thread");
  if (word != no_word && statement.op == Op::store) return unless_named(ways, word, "way to store");
  if (word != no_word && statement.op == Op::assign)
    return unless_named(root_kinds, word, "kind of root");
  if (word != no_word && statement.op == Op::allocate) {
    const Type* type = row_for(types, word);
    if (type == nullptr) return unless_named(types, word, "type");
    if (!type->takes(statement.shape))
      return fmt::format("cannot make {} as {}", to_string(statement.shape), name_of(word));
  }
  const tenure_weak_support& offered = support(statement.weakness);
  if (statement.weakness != Weakness::none &&
      ((offered.holders & sort_of(statement.shape.kind, word)) == 0 ||
       statement.amount > offered.most_entries)) {
    return fmt::format("cannot make such an object with weak({}={})", name_of(statement.weakness),
                       statement.amount);
  }
  return std::nullopt;
}

std::optional<std::string> Vocabulary::limit(const Statement& statement, const Graph& graph) const {
  const Op op = statement.op;
  if (assigns(op)) return limit_on_roots(*this, statement, graph);
  if (op == Op::store && statement.word != no_word &&
      !suits(*row_for(ways, statement.word), statement, graph)) {
    return fmt::format("cannot store that value at that index of that object via {}",
                       name_of(statement.word));
  }
  if (form_of(op).deed == Op::set_knob && row_for(knobs, statement.word)->only_at_start &&
      graph.slots() > 1) {
    return fmt::format("takes {} only before the first `new`", name_of(statement.word));
  }
  const Object& object = graph[graph.value(statement.source)];
  if (adds_finalizer(op) && (finalizable & sort_of(object)) == 0)
    return "cannot give such an object a finalizer";
  if (op == Op::act_on && (row_for(actions, statement.word)->objects & sort_of(object)) == 0)
    return fmt::format("cannot do {} on such an object", name_of(statement.word));
  if (op == Op::set_weak_root || op == Op::store_weak) {
    const tenure_sorts targets = sort_of(object) | sort_of(graph[graph.value(statement.key)]);
    if ((targets & ~weak_targets) != 0) return "cannot refer to such an object weakly";
  }
  if (op != Op::resize) return std::nullopt;
  const Type* type = row_for(types, object.type);
  if ((resizable & sort_of(object)) == 0) return "cannot resize such an object";
  if (type != nullptr && !type->takes(with_length(object.shape, statement.amount)))
    return "cannot make that object so long";
  return std::nullopt;
}

}  // namespace tenure

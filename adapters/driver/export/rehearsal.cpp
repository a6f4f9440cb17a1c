#include "rehearsal.hpp"

#include "tenure/scenario/reach.hpp"

namespace tenure::driver {
namespace {

class Playing final : public Stage {
 public:
  Playing(Driver& driver, const Profile& profile, std::vector<Met>& met, ObjectNumber culprit,
          bool is_soon)
      : graph_(driver.graph), profile_(profile), met_(met), culprit_(culprit), is_soon_(is_soon) {
    driver.run(*this, true, &position_);
    for (const std::size_t index : driver.skipped) met[index].was_skipped = true;
  }

 private:
  [[nodiscard]] std::optional<std::string> obstacle(const Statement& statement) const override {
    return profile_.obstacle(statement, graph_);
  }

  bool perform(const Statement& statement, ObjectId fresh) override {
    Met& met = met_[position_.statement];
    met.most_runs = std::max(met.most_runs, ++runs_[position_.statement]);
    if (statement.op == Op::switch_thread)
      thread_ =
          index_of(profile_.vocabulary.threads, statement.word) != 0 ? statement.word : no_word;
    met.threads.insert(thread_);
    for (const Variable variable : {statement.source, statement.target, statement.key}) {
      if (variable == no_variable) continue;
      Held& held = met.variables[variable];
      (graph_.value(variable) == null_object ? held.null : held.object) = true;
      held.root_kinds.insert(graph_.root_kind(variable));
    }
    const ObjectId operand = fresh != null_object ? fresh : graph_.value(statement.source);
    met.had_culprit |= culprit_ != no_number && graph_[operand].number == culprit_;

    const Op op = statement.op;
    if (op == Op::set_weak_root) has_weak_root_[statement.target] = operand != null_object;
    if (op == Op::get_weak_root)
      (has_weak_root_[statement.source] ? met.weak_root.object : met.weak_root.null) = true;
    if (is_soon_ && (op == Op::get_weak_root || op == Op::load_weak || op == Op::load_weak_key))
      clear_if_dead(graph_.link_of(statement), Reach(graph_));
    return true;
  }

  void look(const Statement& /*statement*/, ObjectId /*fresh*/) override {}

  void settle(const Statement& /*statement*/, ObjectId /*fresh*/) override {
    if (!is_soon_ || graph_.ties().finalizers.empty()) return;
    const Reach live(graph_);
    std::vector<ObjectId> dead;
    for (const auto& [id, finalizer] : graph_.ties().finalizers) {
      if (!live.has(id)) dead.push_back(id);
    }
    if (dead.empty()) return;
    graph_.ties().for_each_entry([&](Link link, auto&&...) { clear_if_dead(link, live); });
    for (const ObjectId id : dead) graph_.finalize(id, {});
  }

  void clear_if_dead(Link link, const Reach& live) {
    const Entry entry = graph_.ties()[link];
    if (entry.value == null_object) return;
    const auto is_dead = [&](ObjectId id) { return id != null_object && !live.has(id); };
    if (std::ranges::any_of(graph_.ties().tables.at(link.holder).weak_parts(entry), is_dead))
      graph_.clear(link);
  }

  Graph& graph_;
  const Profile& profile_;
  std::vector<Met>& met_;
  ObjectNumber culprit_;
  bool is_soon_;
  Position position_;
  std::vector<std::uint64_t> runs_ = std::vector<std::uint64_t>(met_.size());
  std::map<Variable, bool> has_weak_root_;
  Word thread_ = no_word;
};

}  // namespace

Rehearsal::Rehearsal(const Scenario& scenario, const Profile& profile, ObjectNumber culprit)
    : met_(scenario.statements.size()) {
  for (const bool is_soon : {false, true}) {
    const Playing playing(drivers_.emplace_back(scenario, profile.layout), profile, met_, culprit,
                          is_soon);
  }
}

bool Rehearsal::is_steady() const {
  return std::ranges::all_of(met_, [](const Met& met) {
    return met.threads.size() <= 1 && std::ranges::all_of(met.variables, [](const auto& each) {
             return each.second.root_kinds.size() <= 1;
           });
  });
}

std::vector<Statement> peeled(const std::vector<Statement>& statements) {
  std::vector<Statement> result;
  std::vector<Statement> later_rounds;
  int depth = 0;
  for (Statement each : statements) {
    if (depth == 0 && each.op == Op::repeat && each.amount != 0) {
      --each.amount;
      later_rounds = {each};
    } else if (later_rounds.empty()) {
      result.push_back(each);
    } else if (depth == 1 && each.op == Op::end) {
      result.insert(result.end(), later_rounds.begin(), later_rounds.end());
      result.push_back(each);
      later_rounds.clear();
    } else {
      result.push_back(depth == 1 ? in_round(each, 0) : each);
      later_rounds.push_back(depth == 1 ? in_round(each, 1) : each);
      later_rounds.back().stride = each.stride;
    }
    depth += nesting_of(each.op);
  }
  return result;
}

}  // namespace tenure::driver

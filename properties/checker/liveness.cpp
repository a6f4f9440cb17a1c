#include "tenure/properties/checker/liveness.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace tenure {

void Liveness::search() {
  stale_ = false;
  past_.resize(graph_.slots());
  const std::unordered_set<ObjectId> suspects = uncleared_suspects();
  // An ephemeron whose key or holder has lapsed may have been cleared unseen.
  const auto unless_it_was = [&](Tick Past::*state) {
    return [&, state](Link link, const WeakTable& table, const Entry& entry) {
      const bool lapsed = is_known(state, entry.key, entry.since) ||
                          is_known(state, link.holder, entry.since) ||
                          (state == &Past::doubted && suspects.contains(entry.key));
      return lapsed ? Reach::Hold::nothing : Reach::as_declared(link, table, entry);
    };
  };
  const auto note = [&](const Reach& reach, Tick Past::*state, Tick time) {
    for (ObjectId id{1}; id < graph_.limit(); ++id) {
      if (!reach.has(id)) past_[id].*state = time;
    }
  };
  Reach reach(graph_, unless_it_was(&Past::dead));
  note(reach, &Past::dead, graph_.ties().now);
  reach.add_finalizable();
  note(reach, &Past::unheld, graph_.ties().now);
  if (suspected_ == 0) return;
  note(Reach(graph_, unless_it_was(&Past::doubted), suspects), &Past::doubted, suspected_);
  for (const ObjectId id : suspects) past_[id].doubted = suspected_;
}

std::unordered_set<ObjectId> Liveness::uncleared_suspects() const {
  std::unordered_set<ObjectId> left = suspects_;
  if (left.empty() || is_blind_) return left;
  Marks seen(graph_.slots());
  std::vector<ObjectId> pending;
  std::ranges::copy_if(graph_.roots(), std::back_inserter(pending),
                       [&](ObjectId id) { return !suspects_.contains(id); });
  while (!pending.empty()) {
    const ObjectId id = pending.back();
    pending.pop_back();
    if (std::exchange(seen[id], 1) != 0) continue;
    left.erase(id);
    const std::vector<ObjectId>& refs = graph_[id].refs;
    for (std::uint32_t index = 0; index < refs.size(); ++index) {
      if (seen[refs[index]] == 0 && !given_a_suspect_.contains({id, index}))
        pending.push_back(refs[index]);
    }
  }
  return left;
}

bool Liveness::has_been(Tick Past::*state, ObjectId id, Tick since) {
  if (id == null_object) return false;
  if (stale_ && !is_known(state, id, since) && !is_known(&Past::doubted, id, since)) {
    fuel_.burn(graph_.slots() / 4);
    search();
  }
  if (is_known(state, id, since)) return true;
  if (!is_known(&Past::doubted, id, since)) return false;
  plan_.excuse(Check::lapses);
  return true;
}

bool Liveness::can_judge_null(ObjectId id) {
  if (stale_ && afford_search(spent_on_nulls_)) search();
  if (!stale_ || is_in_a_variable(id)) return true;
  plan_.excuse(Check::lapses);
  return false;
}

bool Liveness::is_in_a_variable(ObjectId id) const {
  return std::ranges::find(graph_.roots(), id) != graph_.roots().end();
}

// A small graph can have every search. In any graph they stay within a few times the other work.
bool Liveness::afford_search(Work& spent) const {
  const Work earned = 16 * fuel_.used();
  // Saved up for longer, it would all go on one flood of reads.
  spent = std::max(spent, earned - std::min<Work>(earned, 2 * graph_.slots()));
  if (spent + graph_.slots() > (1 << 18) + earned) return false;
  spent += graph_.slots();
  return true;
}

void Liveness::suspect(ObjectId id) {
  if (id == null_object || is_in_a_variable(id)) return;
  suspects_.insert(id);
  stale_ = true;
}

void Liveness::note_store(ObjectId holder, std::uint32_t index, ObjectId value) {
  if (suspects_.contains(value) && graph_[holder].ref(index) != value)
    given_a_suspect_.emplace(holder, index);
}

void Liveness::reviving(ObjectId id, bool blindly) {
  const bool is_in_doubt = blindly || !suspects_.empty();
  if (!is_in_doubt && is_in_a_variable(id)) return;
  if (!is_in_doubt && (!stale_ || afford_search(spent_on_reads_))) {
    if (stale_) search();
    revived_ |= is_known(&Past::dead, id, graph_.ties().now);
    return;
  }
  suspect(id);
  suspected_ = graph_.ties().now;
  revived_ |= suspects_.contains(id);
  is_blind_ |= blindly && !suspects_.empty();
  // Its finalizer may store it, with no statement.
  const auto finalizer = graph_.ties().finalizers.find(id);
  if (finalizer == graph_.ties().finalizers.end()) return;
  const Statement& action = finalizer->second.statement;
  note_store(graph_.value(action.target), action.target_index, id);
}

void Liveness::follow_suspects(const Statement& statement) {
  if (afford_search(spent_on_reads_)) {
    search();
    suspects_.clear();
    given_a_suspect_.clear();
    is_blind_ = false;
    return;
  }
  const ObjectId source = graph_.value(statement.source);
  if (statement.op == Op::store)
    note_store(graph_.value(statement.target), statement.target_index, source);
  const bool copies = statement.op == Op::copy;
  const std::uint64_t loads = copies ? statement.amount : statement.op == Op::load ? 1 : 0;
  for (std::uint32_t i = 0; i < loads; ++i) {
    const ObjectId value = graph_[source].ref(statement.source_index + i);
    if (suspects_.contains(source)) suspect(value);
    if (copies) note_store(graph_.value(statement.target), statement.target_index + i, value);
  }
}

void Liveness::begin_full(bool settled) {
  Reach reach(graph_);
  reach.add_pins();
  debt.emplace(Debt{reach.marks(), reach, reach, settled});
  debt->held.add_finalizable();
}

// One stale root may hold any number of objects that have been stored, but only one that has not.
bool Liveness::may_be_stale(ObjectId id, std::uint32_t stale_roots) {
  if (!debt || stale_roots == 0) return false;
  if (!graph_[id].was_stored) debt->stale.insert(id);
  if (debt->stale.size() > stale_roots) return false;
  plan_.excuse(Check::stale_roots);
  return true;
}

bool Liveness::had_to_find_dead(ObjectId id) const {
  if (!debt || debt->rooted[id] != 0) return false;
  // What another dead object reaches may be held by it while that one waits for its finalizer.
  return !debt->held.has(id) || debt->held.is_top(id) || debt->settled;
}

}  // namespace tenure

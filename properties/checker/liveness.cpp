#include "tenure/properties/checker/liveness.hpp"

#include <algorithm>

namespace tenure {

void Liveness::search() {
  stale_ = false;
  past_.resize(graph_.slots());
  // An ephemeron whose key or holder has lapsed may have been cleared unseen.
  const auto unless_it_was = [&](Tick Past::*state) {
    return [this, state](Link link, const WeakTable& table, const Entry& entry) {
      const bool lapsed = is_known(state, entry.key, entry.since) ||
                          is_known(state, link.holder, entry.since) ||
                          (state == &Past::doubted && suspects_.contains(entry.key));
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
  note(Reach(graph_, unless_it_was(&Past::doubted), suspects_), &Past::doubted, suspected_);
  for (const ObjectId id : suspects_) past_[id].doubted = suspected_;
}

bool Liveness::has_been(Tick Past::*state, ObjectId id, Tick since) {
  if (id == null_object) return false;
  if (!is_known(state, id, since) && stale_) {
    fuel_.burn(graph_.slots() / 4);
    search();
  }
  if (is_known(state, id, since)) return true;
  if (!is_known(&Past::doubted, id, since)) return false;
  plan_.excuse(Check::lapses);
  return true;
}

bool Liveness::is_surely_live(ObjectId id) const {
  return std::ranges::find(graph_.roots(), id) != graph_.roots().end();
}

// A small graph can have a search before every read. In any graph they stay within a few times the
// other work.
bool Liveness::afford_search() {
  if (searched_ + graph_.slots() > (1 << 18) + 16 * fuel_.used()) return false;
  searched_ += graph_.slots();
  return true;
}

void Liveness::suspect(ObjectId id) {
  if (id == null_object || is_surely_live(id)) return;
  suspects_.insert(id);
  stale_ = true;
}

void Liveness::reviving(ObjectId id, bool blindly) {
  const bool is_in_doubt = blindly || !suspects_.empty();
  if (!is_in_doubt && is_surely_live(id)) return;
  if (is_in_doubt || (stale_ && !afford_search())) {
    suspect(id);
    suspected_ = graph_.ties().now;
    revived_ |= suspects_.contains(id);
    return;
  }
  if (stale_) search();
  revived_ |= is_known(&Past::dead, id, graph_.ties().now);
}

void Liveness::follow_suspects(const Statement& statement) {
  if (afford_search()) {
    search();
    return suspects_.clear();
  }
  const ObjectId source = graph_.value(statement.source);
  if (!suspects_.contains(source)) return;
  if (statement.op == Op::load) suspect(graph_[source].ref(statement.source_index));
  for (std::uint32_t i = 0; statement.op == Op::copy && i < statement.amount; ++i)
    suspect(graph_[source].ref(statement.source_index + i));
}

void Liveness::begin_full(bool settled) {
  Reach reach(graph_);
  reach.add_pins();
  debt.emplace(Debt{reach.marks(), reach, reach, settled});
  debt->held.add_finalizable();
}

bool Liveness::had_to_find_dead(ObjectId id) const {
  if (!debt || debt->rooted[id] != 0) return false;
  // What another dead object reaches may be held by it while that one waits for its finalizer.
  return !debt->held.has(id) || debt->held.is_top(id) || debt->settled;
}

}  // namespace tenure

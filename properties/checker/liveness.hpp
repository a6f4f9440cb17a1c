// What the oracles of weak references and finalizers must know: which objects have been dead, and
// what a full collection owes. docs/runtimes.md has the terms.
//
// A dead object comes back only by a weak read or by a finalizer. So in place of a search after
// each step, there is one just before each of those, and one when an oracle asks.
//
// In a large graph, a search before each of many reads would take quadratic time. There the object
// that is read becomes a *suspect*, as does what is loaded out of a suspect, unless a variable
// holds it already. The next search clears each suspect that a field has held since before, and
// doubts only what nothing but the others leads to. All else has been live all along.
#pragma once

#include <optional>
#include <set>
#include <unordered_set>

#include "tenure/properties/checker/fuel.hpp"
#include "tenure/properties/subject/check_plan.hpp"
#include "tenure/scenario/reach.hpp"

namespace tenure {

class Liveness {
 public:
  Liveness(const Graph& graph, Fuel& fuel, CheckPlan& plan)
      : graph_(graph), fuel_(fuel), plan_(plan) {}

  void changed() { stale_ = true; }
  // A statement is about to run.
  void beginning(const Statement& statement) {
    if (!suspects_.empty()) follow_suspects(statement);
  }
  // Call it before the object may come back. With `blindly`, the graph lags behind the subject.
  void reviving(ObjectId id, bool blindly = false);

  // Whether it has been dead at any time since then.
  bool has_lapsed(ObjectId id, Tick since) { return has_been(&Past::dead, id, since); }
  // The same, and out of every finalizer's reach too.
  bool was_unheld(ObjectId id, Tick since) { return has_been(&Past::unheld, id, since); }

  // Whether a weak read that found this object gone is to be judged. A collector that counts
  // references may clear one after another with no collection, too often for a search each.
  bool can_judge_null(ObjectId id);

  // The graph as a full collection finds it.
  struct Debt {
    Marks rooted;  // live or pinned
    Reach held;
    Reach excused;  // rooted, or reached from an object that has been finalized since
    bool settled;   // it was one whole cycle, and no finalizer was waiting
    // A finalizer was short of memory, after which the others may be left waiting.
    bool had_emergency = false;
    std::set<ObjectId> stale{};  // dead objects that have each taken a stale root to excuse
  };
  void begin_full(bool settled);
  // No finalizer is waiting any more.
  void drained() { revived_ = false; }
  std::optional<Debt> debt;  // only while such a step is looked at

  // The collection had to find that this object was dead, if only to finalize it.
  [[nodiscard]] bool had_to_find_dead(ObjectId id) const;
  // Whether so many stale roots can explain that the collection kept this dead object too.
  bool may_be_stale(ObjectId id, std::uint32_t stale_roots);
  // Whether a dead object may have come back while a finalizer was waiting.
  [[nodiscard]] bool has_revived() const { return revived_; }

 private:
  struct Past {  // the latest times known
    Tick dead = 0;
    Tick unheld = 0;
    Tick doubted = 0;
  };

  bool has_been(Tick Past::*state, ObjectId id, Tick since);
  [[nodiscard]] bool is_known(Tick Past::*state, ObjectId id, Tick since) const {
    return id < past_.limit() && past_[id].*state >= since;
  }
  [[nodiscard]] bool is_in_a_variable(ObjectId id) const;
  bool afford_search(Work& spent) const;
  void search();
  [[nodiscard]] std::unordered_set<ObjectId> uncleared_suspects() const;
  void suspect(ObjectId id);
  void note_store(ObjectId holder, std::uint32_t index, ObjectId value);
  void follow_suspects(const Statement& statement);

  const Graph& graph_;
  Fuel& fuel_;
  CheckPlan& plan_;
  By<ObjectId, Past> past_;
  std::unordered_set<ObjectId> suspects_;
  std::set<std::pair<ObjectId, std::uint32_t>> given_a_suspect_;  // fields
  bool is_blind_ = false;  // a suspect came back while the graph lagged
  Tick suspected_ = 0;     // the time of the last read that had no search
  Work spent_on_reads_ = 0;
  Work spent_on_nulls_ = 0;
  bool revived_ = false;
  bool stale_ = true;
};

}  // namespace tenure

#include "tenure/properties/checker/follow/follower.hpp"

#include <algorithm>
#include <utility>

#include "tenure/model/serial/rules.hpp"
#include "tenure/properties/checker/follow/any_order.hpp"
#include "tenure/properties/checker/follow/compare.hpp"
#include "tenure/properties/checker/follow/orders.hpp"

namespace tenure {
namespace {

using following::Candidate;
using following::Choices;
using following::Replay;
using following::Situation;

// Each is a whole heap, and runs every step.
constexpr std::ptrdiff_t most_certain = 16;
// However large the heap. It is also how many more are tried, once a search that cannot be complete
// has explained its step.
constexpr std::uint64_t fewest_replays = 16;

bool only_changed_the_graph(const Step& step) {
  const Observation& seen = step.seen;
  return !asks_heap(step.op) && !seen.collected && !seen.placed && !seen.out_of_memory &&
         (!step.reports || step.reports->empty());
}

// Whether some order may leave old so full that a full collection follows the minor one.
bool may_crowd_old(const Situation& situation, const Heap& before) {
  const Config& config = situation.config;
  return following::most_taken(config, Space::old, survivors(situation.graph, before)) +
             serial::old_reserve >
         free_bytes(config, before, Space::old);
}

}  // namespace

struct Follower::Search {
  struct Attempt {
    Candidate after;
    Trace trace;
    std::optional<Violation> violation;
  };

  // Returns false if there is no room for it.
  bool add(Candidate candidate) {
    if (candidate.is_doubtful) return add_doubtful(std::move(candidate)), true;
    if (std::ranges::count(found, candidate) != 0) return true;
    if (certain == most_certain) return false;
    found.insert(found.begin() + certain++, std::move(candidate));
    return true;
  }

  // Those that place new objects alike are merged.
  void add_doubtful(Candidate candidate) {
    const Heap& heap = candidate.heap;
    const auto like =
        std::find_if(found.begin() + certain, found.end(), [&](const Candidate& each) {
          return each.heap.tight == heap.tight && each.heap.tlab == heap.tlab;
        });
    if (like == found.end()) return found.push_back(std::move(candidate));
    like->doubts_fillers |= candidate.doubts_fillers || like->heap.cells != heap.cells;
    like->heap.death_march = std::max(like->heap.death_march, heap.death_march);
    like->heap.timed_collections = std::max(like->heap.timed_collections, heap.timed_collections);
  }

  std::vector<Candidate> found;
  std::ptrdiff_t certain = 0;
  std::optional<Attempt> best;      // the first that agreed, or else the first
  std::optional<Violation> breach;  // of what every order allows
  bool is_exact = false;
  bool is_hidden = false;
};

Follower::Follower(const Settings& settings, const Graph& graph, Options options)
    : policy_(settings.policy),
      config_(settings),
      graph_(graph),
      options_(options),
      locks_(graph, options.lazy_unlock),
      candidates_{{Heap(settings)}} {}

std::optional<Violation> Follower::follow(const Step& step) {
  if (only_changed_the_graph(step) && same_totals(heap(), step.seen)) {
    trace_.clear();
    return std::nullopt;
  }
  const bool ran_full =
      step.seen.collected && step.seen.full_collections != heap().full_collections;
  const std::vector<ObjectId> aged = ran_full ? locks_.aged(heap()) : std::vector<ObjectId>();
  const Situation situation{config_, graph_, locks_, step, ran_full && !step.reports};
  const bool has_choices =
      step.seen.collected && (situation.hides_order || candidates_.back().is_doubtful ||
                              collector_of(config_).buffer[Space::old] != 0);
  // A step that runs only once is counted as it runs.
  const bool runs_once = !has_choices && candidates_.size() == 1;
  trace_.wanted = options_.gives_reasons || !runs_once;
  trace_.counts = runs_once ? options_.counts : nullptr;
  auto violation = has_choices ? search(situation) : replay_each(situation);
  for (std::size_t i = 0; !runs_once && options_.counts != nullptr && i < trace_.entries.size();
       ++i)
    std::visit([&](const auto& entry) { options_.counts->count(entry); }, trace_.entries[i]);
  locks_.learn(aged, heap());
  return violation;
}

// With nothing to choose, each candidate runs the step in place and agrees or goes.
std::optional<Violation> Follower::replay_each(const Situation& situation) {
  bool is_exact = false;
  Trace unread{.wanted = false};
  for (auto next = candidates_.begin(); next != candidates_.end();) {
    Trace& trace = next == candidates_.begin() ? trace_ : unread;
    Replay replay(situation, *next, no_choices_, trace);
    auto violation = replay.run();
    is_exact |= !violation && !replay.has_guessed;
    if (violation && candidates_.size() == 1) return violation;
    next = violation ? candidates_.erase(next) : next + 1;
  }
  exactness_.loose += is_exact ? 0 : 1;
  return std::nullopt;
}

std::optional<Violation> Follower::search(const Situation& situation) {
  Search all;
  for (const Candidate& before : candidates_) search_from(before, situation, all);
  trace_ = std::move(all.best->trace);
  if (has_ended_ || all.found.empty()) {
    candidates_ = {std::move(all.best->after)};
    if (has_ended_) return std::nullopt;
    std::optional<Violation> violation = all.breach ? all.breach : all.best->violation;
    if (all.is_hidden)
      violation->reasons.emplace_back("no other visiting order explains this step either");
    return violation;
  }
  candidates_ = std::move(all.found);
  exactness_.hidden += all.is_hidden ? 1 : 0;
  exactness_.loose += all.is_exact ? 0 : 1;
  exactness_.loose_and_hidden += !all.is_exact && all.is_hidden ? 1 : 0;
  return std::nullopt;
}

void Follower::search_from(const Candidate& before, const Situation& situation, Search& all) {
  const std::uint64_t replays = options_.search_work / candidates_.size() / (graph_.slots() + 32);
  Choices choices(options_.search_work == 0 ? 1 : fewest_replays + replays);
  std::optional<Search::Attempt> best;
  std::uint64_t since_agreement = 0;
  bool is_complete = !before.doubts_fillers;
  bool may_run_minor = false;
  bool may_run_full = false;
  do {
    Search::Attempt attempt{before};
    attempt.after.doubts_fillers &= !situation.hides_order;  // what every order allows will say
    Replay replay(situation, attempt.after, choices, attempt.trace);
    attempt.violation = replay.run();
    const Heap& after = attempt.after.heap;
    is_complete &= !replay.has_lost_order;
    may_run_minor |= after.minor_collections != before.heap.minor_collections;
    may_run_full |=
        after.full_collections != before.heap.full_collections || replay.has_read_average;
    has_ended_ |= after.is_resizing();
    if (!attempt.violation) {
      is_complete &= all.add(attempt.after);
      all.is_exact |= !replay.has_guessed;
    }
    if (!best || (best->violation && !attempt.violation)) best = std::move(attempt);
    since_agreement += best->violation ? 0 : 1;
  } while (!(choices.overflowed() && since_agreement > fewest_replays) && choices.next());

  all.is_hidden |= situation.hides_order && may_run_minor;
  may_run_full |= may_run_minor && may_crowd_old(situation, before.heap);
  if ((!is_complete || choices.overflowed()) && situation.hides_order && may_run_full) {
    std::vector<Candidate> doubtful;
    auto breach = following::hold_to_any_order(situation, policy_, before.heap, best->after.heap,
                                               best->trace, may_run_minor, doubtful);
    if (!all.breach) all.breach = std::move(breach);
    for (Candidate& each : doubtful) {
      has_ended_ |= each.heap.is_resizing();
      all.add_doubtful(std::move(each));
    }
  }
  if (!all.best || (all.best->violation && !best->violation)) all.best = std::move(best);
}

}  // namespace tenure

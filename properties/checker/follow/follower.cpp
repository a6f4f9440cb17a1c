#include "tenure/properties/checker/follow/follower.hpp"

#include <utility>

#include "tenure/properties/checker/follow/compare.hpp"
#include "tenure/properties/checker/follow/explanations.hpp"
#include "tenure/properties/checker/follow/replay.hpp"

namespace tenure {
namespace {

using following::Candidate;
using following::Situation;

bool only_changed_the_graph(const Step& step) {
  const Observation& seen = step.seen;
  return !asks_heap(step.op) && !seen.collected && !seen.placed && !seen.out_of_memory &&
         (!step.reports || step.reports->empty());
}

}  // namespace

Follower::Follower(const Settings& settings, const Graph& graph, Options options)
    : config_(settings),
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
  const bool has_choices =
      step.seen.collected && ((ran_full && !step.reports) || candidates_.back().is_doubtful());
  // A step that runs only once is counted as it runs.
  const bool runs_once = !has_choices && candidates_.size() == 1;
  trace_.wanted = options_.gives_reasons || !runs_once;
  trace_.counts = runs_once ? options_.counts : nullptr;
  auto violation = has_choices ? explain(step) : replay_each(step);
  for (std::size_t i = 0; !runs_once && options_.counts != nullptr && i < trace_.entries.size();
       ++i)
    std::visit([&](const auto& entry) { options_.counts->count(entry); }, trace_.entries[i]);
  locks_.learn(aged, heap());
  return violation;
}

// With nothing to choose, each candidate runs the step in place and agrees or goes.
std::optional<Violation> Follower::replay_each(const Step& step) {
  const Situation situation{config_, graph_, locks_, step};
  if (candidates_.size() == 1) return replay(situation, candidates_.front(), trace_).violation;

  const bool was_certain = !candidates_.front().is_doubtful();
  std::optional<Violation> violation;
  std::vector<Candidate> agreeing;
  Trace unread;
  for (Candidate& candidate : candidates_) {
    violation = replay(situation, candidate, agreeing.empty() ? trace_ : unread).violation;
    if (!violation) agreeing.push_back(std::move(candidate));
  }
  if (agreeing.empty()) {
    candidates_.erase(candidates_.begin(), candidates_.end() - 1);
    return violation;
  }
  candidates_ = std::move(agreeing);
  exactness_.loose += was_certain && candidates_.front().is_doubtful() ? 1 : 0;
  return std::nullopt;
}

std::optional<Violation> Follower::explain(const Step& step) {
  const Situation situation{config_, graph_, locks_, step};
  following::Explanations all(
      situation, !step.reports && step.seen.full_collections != heap().full_collections);
  std::uint64_t work_left = options_.search_work;
  for (std::size_t i = 0; i < candidates_.size(); ++i) {
    // Equal shares, so that a wrong candidate cannot starve the right one.
    const std::uint64_t share = work_left / (candidates_.size() - i);
    following::Budget budget{share, following::replay_work(graph_.slots(), options_.search_work)};
    all.add_those_from(candidates_[i], budget);
    work_left -= share - budget.left;
  }

  std::vector<Candidate> found = std::move(all.found).take();
  if (all.trace) {
    trace_ = std::move(*all.trace);
  } else {
    // The likeliest order gives the reasons of a loose step, or the first difference.
    Candidate guess = candidates_.front();
    const auto order = all.hindsight ? all.hindsight->likeliest_order(heap()) : std::vector<Cell>();
    auto violation = replay(situation, guess, trace_, order).violation;
    if (found.empty()) {
      candidates_ = {std::move(guess)};
      if (all.breach) violation = std::move(all.breach);
      if (violation && all.hidden) {
        violation->reasons.emplace_back("no other visiting order explains this step either");
      }
      return violation;
    }
  }

  const bool lost_certainty = !candidates_.front().is_doubtful() && found.front().is_doubtful();
  const bool loose = !all.exact || lost_certainty;
  candidates_ = std::move(found);
  exactness_.hidden += all.hidden ? 1 : 0;
  exactness_.loose += loose ? 1 : 0;
  exactness_.loose_and_hidden += loose && all.hidden ? 1 : 0;
  return std::nullopt;
}

}  // namespace tenure

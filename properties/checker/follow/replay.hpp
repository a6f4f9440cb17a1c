// Runs one step on the model with the collector's choices, and compares the outcomes.
#pragma once

#include <optional>

#include "tenure/properties/checker/follow/choices.hpp"
#include "tenure/properties/checker/follow/lazy_locks.hpp"
#include "tenure/properties/checker/follow/step.hpp"
#include "tenure/properties/checker/violation.hpp"

namespace tenure::following {

// A state that the collector may be in, given all that it has shown.
struct Candidate {
  Heap heap;
  // It stands for orders that were not tried, and so knows neither the average nor the counts.
  bool is_doubtful = false;
  // Nor where the fillers lie.
  bool doubts_fillers = false;

  bool operator==(const Candidate&) const = default;
};

// A step, and what is the same for every candidate.
struct Situation {
  const Config& config;
  const Graph& graph;
  const LazyLocks& locks;
  const Step& step;
  bool hides_order = false;
};

// Answers the model's questions by what was seen, and by `choices` where that leaves them open.
class Replay final : public Witness {
 public:
  Replay(const Situation& situation, Candidate& candidate, Choices& choices, Trace& trace)
      : situation_(situation), candidate_(candidate), choices_(choices), trace_(trace) {}

  // Leaves the candidate as it is after the step.
  std::optional<Violation> run();

  void arrange(std::vector<Cell>& survivors) override;
  void arrange_promotions(std::vector<Cell>& rest) override;
  Bytes expected_promotion(Bytes by_average) override;
  bool recall(bool by_count) override;
  bool still_locked(ObjectId id) override;
  void collected(Collection kind, const Heap& heap) override;
  const Marks& live(const Graph& graph) override;

  bool has_read_average = false;
  bool has_guessed = false;  // at what the candidate is in doubt of
  // One minor collection has hidden another's order, so the choices do not cover every order.
  bool has_lost_order = false;

 private:
  [[nodiscard]] const Report* report() const;
  [[nodiscard]] const Observation& seen() const;

  const Situation& situation_;
  Candidate& candidate_;
  Choices& choices_;
  Trace& trace_;
  std::size_t collections_ = 0;
  bool had_orders_ = false;  // a minor collection of this step has had several survivors
  Marks seen_aged_;          // after the running collection; filled when it is first needed
  std::optional<Violation> violation_;
};

}  // namespace tenure::following

#include "tenure/properties/search/crew.hpp"

namespace tenure {

Crew::Hand::Hand(const Worker& leader)
    : thread_([this, spec = leader.spec(), deadline = leader.deadline] {
        Worker worker(spec);
        worker.deadline = deadline;
        for (has_task_.acquire(); task_.valid(); has_task_.acquire())
          std::exchange(task_, {})(worker);
      }) {}

// Waking with no task ends the thread.
Crew::Hand::~Hand() { has_task_.release(); }

std::future<Verdict> Crew::Hand::start(const Scenario& scenario, Work fuel) {
  task_ = decltype(task_)(
      [&scenario, fuel](Worker& worker) { return attempt(worker, scenario, fuel); });
  std::future<Verdict> verdict = task_.get_future();
  has_task_.release();
  return verdict;
}

std::vector<Verdict> Crew::run(std::span<const Scenario> batch, Work fuel) {
  using namespace std::chrono_literals;
  // A quick attempt is over before another thread has woken.
  if (usual_time_ < 500us) batch = batch.first(1);
  while (hands_.size() + 1 < batch.size()) hands_.emplace_back(leader_);
  std::vector<std::future<Verdict>> pending;
  pending.push_back(std::async(std::launch::deferred, [&] {
    const auto start = std::chrono::steady_clock::now();
    Verdict verdict = attempt(leader_, batch.front(), fuel);
    usual_time_ += (std::chrono::steady_clock::now() - start - usual_time_) / 16;
    return verdict;
  }));
  for (std::size_t i = 1; i < batch.size(); ++i)
    pending.push_back(hands_[i - 1].start(batch[i], fuel));
  for (const std::future<Verdict>& each : pending) each.wait();

  std::vector<Verdict> verdicts;
  verdicts.reserve(pending.size());
  for (std::future<Verdict>& each : pending) {
    Verdict verdict = each.get();
    // Only the leader has seen how long a step of this subject may rightly take.
    if (!verdicts.empty() && verdict.violation && verdict.violation->rule >= Rule::hang) break;
    verdicts.push_back(std::move(verdict));
  }
  return verdicts;
}

}  // namespace tenure

#include "tenure/properties/search/pool.hpp"

#include <utility>

namespace tenure {

Pool::Thread::Thread(const Worker& leader)
    : thread_([this, spec = leader.spec(), deadline = leader.deadline] {
        Worker worker(spec);
        worker.deadline = deadline;
        for (has_task_.acquire(); task_.valid(); has_task_.acquire())
          std::exchange(task_, {})(worker);
      }) {}

// Waking with no task ends the thread.
Pool::Thread::~Thread() { has_task_.release(); }

std::future<Verdict> Pool::Thread::start(Task task) {
  task_ = std::move(task);
  std::future<Verdict> verdict = task_.get_future();
  has_task_.release();
  return verdict;
}

std::vector<Verdict> Pool::run(std::span<const Scenario> batch, Work fuel) {
  if (!is_dear_) batch = batch.first(1);
  while (threads_.size() + 1 < batch.size()) threads_.emplace_back(leader_);
  std::vector<std::future<Verdict>> pending;
  pending.push_back(std::async(std::launch::deferred, attempt_, std::ref(leader_),
                               std::cref(batch.front()), fuel));
  for (std::size_t i = 1; i < batch.size(); ++i) {
    pending.push_back(threads_[i - 1].start(
        Task([&, i](Worker& worker) { return attempt_(worker, batch[i], fuel); })));
  }
  for (const std::future<Verdict>& each : pending) each.wait();

  std::vector<Verdict> verdicts;
  verdicts.reserve(pending.size());
  for (std::future<Verdict>& each : pending) {
    Verdict verdict = each.get();
    // Only the leader has seen how long a step of this subject may rightly take.
    if (!verdicts.empty() && verdict.violation && verdict.violation->rule >= Rule::hang) break;
    verdicts.push_back(std::move(verdict));
  }
  // A quick attempt is over before another thread has woken. One that died counts no work.
  const Work work = verdicts.front().work;
  is_dear_ = work == 0 || work > 4000 || leader_.profile().has(TENURE_PROCESS_PER_CASE);
  return verdicts;
}

}  // namespace tenure

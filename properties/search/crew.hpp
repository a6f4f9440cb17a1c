// A worker, and more like it on threads of their own, that run the shrinker's candidates side by
// side.
#pragma once

#include <deque>
#include <future>
#include <semaphore>
#include <thread>

#include "tenure/properties/shrinker/shrinker.hpp"
#include "tenure/properties/worker/worker.hpp"

namespace tenure {

Finding shrink(Worker& worker, const Scenario& scenario, const Violation& seen,
               const ShrinkOptions& options = {});
Verdict attempt(Worker& worker, const Scenario& scenario, Work fuel = 1'000'000);
ShrinkTest test_on(Worker& worker);

class Crew {
 public:
  explicit Crew(Worker& leader) : leader_(leader) {}

  // A ShrinkTest.
  std::vector<Verdict> run(std::span<const Scenario> batch, Work fuel);

 private:
  class Hand {
   public:
    explicit Hand(const Worker& leader);
    Hand(const Hand&) = delete;
    Hand& operator=(const Hand&) = delete;
    ~Hand();

    std::future<Verdict> start(const Scenario& scenario, Work fuel);

   private:
    std::packaged_task<Verdict(Worker&)> task_;
    std::binary_semaphore has_task_{0};
    std::jthread thread_;
  };

  Worker& leader_;
  std::deque<Hand> hands_;
  std::chrono::steady_clock::duration usual_time_{};  // of an attempt
};

}  // namespace tenure

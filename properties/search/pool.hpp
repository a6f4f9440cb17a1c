// A worker, and more like it on threads of their own, that run the shrinker's candidates side by
// side.
#pragma once

#include <deque>
#include <future>
#include <semaphore>
#include <span>
#include <thread>

#include "tenure/properties/worker/worker.hpp"

namespace tenure {

class Pool {
 public:
  using Attempt = std::function<Verdict(Worker&, const Scenario&, Work fuel)>;
  Pool(Worker& leader, Attempt attempt) : leader_(leader), attempt_(std::move(attempt)) {}

  // A ShrinkTest.
  std::vector<Verdict> run(std::span<const Scenario> batch, Work fuel);

 private:
  using Task = std::packaged_task<Verdict(Worker&)>;

  class Thread {
   public:
    explicit Thread(const Worker& leader);
    Thread(const Thread&) = delete;
    Thread& operator=(const Thread&) = delete;
    ~Thread();

    std::future<Verdict> start(Task task);

   private:
    Task task_;
    std::binary_semaphore has_task_{0};
    std::jthread thread_;
  };

  Worker& leader_;
  Attempt attempt_;
  std::deque<Thread> threads_;
  bool is_dear_ = true;  // the last attempt was
};

}  // namespace tenure

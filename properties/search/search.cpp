#include "tenure/properties/search/search.hpp"

#include <algorithm>
#include <exception>
#include <mutex>
#include <thread>

#include "tenure/properties/search/measure.hpp"
#include "tenure/properties/search/replay.hpp"

namespace tenure {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

// Consecutive cases, of which only the last may have failed or be unfinished.
struct Stretch {
  Tally tally;
  Cases cases;
  std::optional<Worker::Stop> stop;
};

// Hands out batches of cases, and adds up their results in order, whoever finishes first.
class Ledger {
 public:
  explicit Ledger(const Search& search) : search_(search) {
    if (search.time) deadline_ = from_now(*search.time);
  }

  [[nodiscard]] std::optional<Clock::time_point> deadline() const { return deadline_; }
  [[nodiscard]] bool is_open() const {
    return !stopped_ && !interrupted && (!deadline_ || Clock::now() < *deadline_);
  }

  [[nodiscard]] bool ignores(const Worker::Stop& stop) const {
    return std::ranges::count(search_.ignored, stop.violation.signature()) != 0;
  }

  // Returns whether there are cases before `end` still to be run.
  bool extend_to(std::uint64_t end) {
    end_ = std::min(end, search_.cases);
    return has_more();
  }

  struct Batch {
    std::uint64_t first;
    std::uint64_t end;
  };

  std::optional<Batch> take(std::uint64_t count) {
    const std::scoped_lock lock(mutex_);
    if (!has_more()) return std::nullopt;
    const std::uint64_t first = next_;
    next_ += std::min(count, end_ - first);
    return Batch{first, next_};
  }

  void give(std::uint64_t first, Stretch stretch) {
    const std::scoped_lock lock(mutex_);
    failed_ |= stretch.stop && !ignores(*stretch.stop);
    waiting_.emplace(first, std::move(stretch));
    while (!total_.stop && waiting_.contains(total_.cases.started())) add_next();
    if (search_.on_progress) search_.on_progress(total_.tally);
  }

  void fail(std::exception_ptr error) {
    const std::scoped_lock lock(mutex_);
    stopped_ = true;
    if (!error_) error_ = std::move(error);
  }

  // A search that was cut short leaves gaps, and what came after a gap counts too.
  SearchResult total() && {
    while (!total_.stop && !waiting_.empty()) add_next();
    if (error_ && !total_.stop) std::rethrow_exception(error_);
    return std::move(total_);
  }

 private:
  [[nodiscard]] bool has_more() const { return is_open() && !failed_ && next_ < end_; }

  void add_next() {
    Stretch next = std::move(waiting_.extract(waiting_.begin()).mapped());
    total_.cases.passed += next.cases.passed;
    total_.cases.failed += next.cases.failed;
    total_.cases.unfinished += next.cases.unfinished;
    total_.tally += next.tally;
    total_.tally.cases = total_.cases.started();
    if (!next.stop) return;
    if (ignores(*next.stop)) {
      ++total_.ignored[next.stop->violation.signature()];
    } else {
      total_.stop = std::move(next.stop);
      stopped_ = true;
    }
  }

  const Search& search_;
  std::optional<Clock::time_point> deadline_;
  std::mutex mutex_;
  std::uint64_t next_ = 0;
  std::uint64_t end_ = 0;
  bool failed_ = false;  // so only the cases that have been handed out still matter
  std::atomic<bool> stopped_ = false;
  std::map<std::uint64_t, Stretch> waiting_;  // by their first case
  SearchResult total_;
  std::exception_ptr error_;
};

Stretch run_stretch(Worker& worker, const Search& search, Ledger::Batch batch) {
  Stretch stretch;
  std::uint64_t end = batch.end;
  try {
    stretch.stop = worker.search(search.source.packed(), batch.first, batch.end - batch.first);
    if (stretch.stop) end = stretch.stop->index;
    stretch.cases.failed = stretch.stop ? 1 : 0;
  } catch (const Interrupted&) {
    end = std::clamp(worker.unfinished_case(), batch.first, batch.end - 1);
    stretch.cases.unfinished = 1;
  }
  stretch.tally = worker.take_tally();
  const std::uint64_t out_of_fuel = std::min(stretch.tally.unfinished, end - batch.first);
  stretch.cases.unfinished += out_of_fuel;
  stretch.cases.passed = end - batch.first - out_of_fuel;
  return stretch;
}

void run_batches(Worker& worker, const Search& search, Ledger& ledger) {
  constexpr std::uint64_t largest_batch = 256;
  // Under --time, one case that the subject is slow at must not take the whole of it.
  worker.heartbeat = [&, last = ~std::uint64_t{0}]() mutable {
    if (!search.time || std::exchange(last, worker.unfinished_case()) == worker.unfinished_case())
      return;
    const auto share = std::max<std::chrono::duration<double>>(*search.time / 10, 2s);
    worker.deadline = std::min(ledger.deadline(), std::optional(from_now(share)));
  };
  try {
    // Batches grow while they are quick, so that a slow subject's progress shows too.
    for (std::uint64_t count = 1; auto batch = ledger.take(count);) {
      const Clock::time_point start = Clock::now();
      for (bool goes_on = true; goes_on && batch->first < batch->end && ledger.is_open();) {
        Stretch stretch = run_stretch(worker, search, *batch);
        goes_on = !stretch.stop || ledger.ignores(*stretch.stop);
        const bool is_damaged = stretch.stop.has_value();
        const std::uint64_t first = batch->first;
        batch->first += stretch.cases.started();
        ledger.give(first, std::move(stretch));
        // The damage may reach beyond the heap, and the next case would get the blame.
        if (is_damaged) worker.restart();
        worker.deadline = ledger.deadline();
      }
      count = std::clamp<std::uint64_t>(Clock::now() - start < 200ms ? 2 * count : count / 2, 1,
                                        largest_batch);
    }
  } catch (...) {
    ledger.fail(std::current_exception());
  }
  worker.heartbeat = nullptr;
}

void run_jobs(Worker& worker, const Search& search, Ledger& ledger) {
  std::vector<std::jthread> helpers;
  for (unsigned job = 1; job < search.jobs; ++job) {
    helpers.emplace_back([&] {
      Worker helper(worker.spec());
      helper.deadline = ledger.deadline();
      run_batches(helper, search, ledger);
    });
  }
  run_batches(worker, search, ledger);
}

}  // namespace

SearchResult search(const SubjectSpec& subject, Search& search) {
  Ledger ledger(search);
  Worker worker(subject);
  worker.deadline = ledger.deadline();
  if (ledger.extend_to(unmeasured_cases)) run_jobs(worker, search, ledger);
  if (ledger.extend_to(search.cases)) {
    try {
      search.source.take(measure(worker, search.source.plan));
      run_jobs(worker, search, ledger);
    } catch (const Interrupted&) {
      // The cases so far are the result.
    }
  }
  return std::move(ledger).total();
}

std::uint64_t default_cases(const Plan& plan) {
  const Profile& profile = plan.profile;
  if (profile.has(TENURE_IS_JVM)) return 50;
  if (profile.has(TENURE_PROCESS_PER_CASE) || plan.sizes == HeapSizes::jvm) return 1000;
  return profile.follows_model() ? 20'000 : 8000;
}

}  // namespace tenure

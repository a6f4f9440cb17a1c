#include "tenure/properties/search/search.hpp"

#include <algorithm>
#include <exception>
#include <mutex>
#include <thread>

#include "tenure/properties/search/replay.hpp"

namespace tenure {
namespace {

using Clock = std::chrono::steady_clock;
using namespace std::chrono_literals;

struct Batch {
  std::uint64_t first;
  std::uint64_t end;
};

// Consecutive cases, of which only the last may have failed or been cut short.
struct Stretch {
  Tally tally;
  Cases cases;
  std::optional<Worker::Stop> stop;
};

// Hands out batches of cases, and adds up their results in order, whoever finishes first.
class Ledger {
 public:
  explicit Ledger(const Search& search) : search_(search) {}

  [[nodiscard]] std::optional<Clock::time_point> deadline() const { return deadline_; }
  [[nodiscard]] bool is_open() const {
    return !stopped_ && !interrupted && (!deadline_ || Clock::now() < *deadline_);
  }
  [[nodiscard]] bool ends_search(const std::optional<Worker::Stop>& stop) const {
    return stop && std::ranges::count(search_.ignored, stop->violation.signature()) == 0;
  }

  // Of the cases before `end`.
  std::optional<Batch> take(std::uint64_t count, std::uint64_t end) {
    const std::scoped_lock lock(mutex_);
    if (!is_open() || failed_ || next_ >= end) return std::nullopt;
    const std::uint64_t first = next_;
    next_ += std::min(count, end - first);
    return Batch{first, next_};
  }

  void give(std::uint64_t first, Stretch stretch) {
    const std::scoped_lock lock(mutex_);
    failed_ |= ends_search(stretch.stop);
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
  void add_next() {
    const auto node = waiting_.extract(waiting_.begin());
    const auto& [tally, cases, stop] = node.mapped();
    total_.cases.passed += cases.passed;
    total_.cases.failed += cases.failed;
    total_.cases.unfinished += cases.unfinished;
    total_.tally += tally;
    total_.tally.cases = total_.cases.started();
    if (node.key() == total_.gapless && tally.unfinished == 0)
      total_.gapless += cases.passed + (ends_search(stop) ? 0 : cases.failed);
    if (ends_search(stop)) {
      total_.stop = stop;
      stopped_ = true;
    } else if (stop) {
      ++total_.ignored[stop->violation.signature()];
    }
  }

  const Search& search_;
  const std::optional<Clock::time_point> deadline_ =
      search_.time ? std::optional(from_now(*search_.time)) : std::nullopt;
  std::mutex mutex_;
  std::uint64_t next_ = 0;
  bool failed_ = false;  // so only the cases that have been handed out still matter
  std::atomic<bool> stopped_ = false;
  std::map<std::uint64_t, Stretch> waiting_;  // by their first case
  SearchResult total_;
  std::exception_ptr error_;
};

Stretch run_stretch(Worker& worker, const CaseSource& source, Batch batch) {
  Stretch stretch;
  std::uint64_t end = batch.end;
  try {
    stretch.stop = worker.search(source.packed(batch.first), batch.first, end - batch.first);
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

void run_batch(Worker& worker, const CaseSource& source, Ledger& ledger, Batch batch) {
  for (bool goes_on = true; goes_on && batch.first < batch.end && ledger.is_open();) {
    const Stretch stretch = run_stretch(worker, source, batch);
    ledger.give(std::exchange(batch.first, batch.first + stretch.cases.started()), stretch);
    goes_on = !ledger.ends_search(stretch.stop);
    // The damage may reach beyond the heap, and the next case would get the blame.
    if (stretch.stop) worker.restart();
    worker.deadline = ledger.deadline();
  }
}

void run_job(Worker& worker, const Search& search, Ledger& ledger, std::uint64_t end) {
  constexpr std::uint64_t largest_batch = 8192;  // the quickest cases then hide a request's cost
  worker.deadline = ledger.deadline();
  // Under --time, one case that the subject is slow at must not take the whole of it.
  worker.heartbeat = [&, last = ~std::uint64_t{0}]() mutable {
    if (!search.time || std::exchange(last, worker.unfinished_case()) == worker.unfinished_case())
      return;
    const auto share = std::max<std::chrono::duration<double>>(*search.time / 10, 2s);
    worker.deadline = std::min(ledger.deadline(), std::optional(from_now(share)));
  };
  try {
    // Batches grow while they are quick, so that a slow subject's progress shows too.
    for (std::uint64_t count = 1; const auto batch = ledger.take(count, end);) {
      const Clock::time_point start = Clock::now();
      run_batch(worker, search.source, ledger, *batch);
      count = std::clamp<std::uint64_t>(Clock::now() - start < 200ms ? 2 * count : count / 2, 1,
                                        largest_batch);
    }
  } catch (...) {
    ledger.fail(std::current_exception());
  }
  worker.heartbeat = nullptr;
}

void run_round(Worker& worker, const Search& search, Ledger& ledger, std::uint64_t end) {
  std::vector<std::jthread> helpers;
  for (unsigned job = 1; job < search.jobs; ++job) {
    helpers.emplace_back([&] {
      Worker helper(worker.spec());
      run_job(helper, search, ledger, end);
    });
  }
  run_job(worker, search, ledger, end);
}

}  // namespace

SearchResult search(const SubjectSpec& subject, Search& search) {
  Ledger ledger(search);
  Worker worker(subject);
  try {
    for (std::uint64_t first = 0; first < search.cases && ledger.is_open();) {
      const std::uint64_t end = std::min(search.source.prepare(first, worker), search.cases);
      if (std::exchange(first, end) == end) break;
      run_round(worker, search, ledger, end);
    }
  } catch (const Interrupted&) {
    // The cases so far are the result.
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

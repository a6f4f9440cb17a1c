#include "tenure/properties/search.hpp"

#include <exception>
#include <mutex>
#include <thread>

namespace tenure {
namespace {

using Clock = std::chrono::steady_clock;

// Hands out batches of cases, and adds up their results in order, whoever finishes first.
class Ledger {
 public:
  explicit Ledger(const Search& search)
      : search_(search),
        batch_(search.plan.profile.has(TENURE_IS_JVM) ? 1
               : search.plan.sizes == HeapSizes::jvm  ? 8
                                                      : 256) {}

  struct Batch {
    std::uint64_t first;
    std::uint64_t count;
  };

  std::optional<Batch> take() {
    const std::scoped_lock lock(mutex_);
    const bool out_of_time = search_.time && next_ != 0 && Clock::now() - start_ >= *search_.time;
    if (stopped_ || out_of_time || next_ == search_.cases) return std::nullopt;
    const Batch batch{next_, std::min(batch_, search_.cases - next_)};
    next_ += batch.count;
    return batch;
  }

  void give(Batch batch, SearchResult result) {
    const std::scoped_lock lock(mutex_);
    stopped_ |= result.stop.has_value();
    waiting_.emplace(batch.first, std::move(result));
    for (; !total_.stop && waiting_.contains(summed_); summed_ += batch_) {
      SearchResult next = std::move(waiting_.extract(summed_).mapped());
      total_.tally += next.tally;
      total_.stop = std::move(next.stop);
      for (const auto& [signature, count] : next.known) total_.known[signature] += count;
    }
    if (search_.on_progress) search_.on_progress(total_.tally);
  }

  void fail(std::exception_ptr error) {
    const std::scoped_lock lock(mutex_);
    stopped_ = true;
    if (!error_) error_ = std::move(error);
  }

  SearchResult total() && {
    if (error_ && !total_.stop) std::rethrow_exception(error_);
    return std::move(total_);
  }

 private:
  const Search& search_;
  const std::uint64_t batch_;
  const Clock::time_point start_ = Clock::now();
  std::mutex mutex_;
  std::uint64_t next_ = 0;
  std::uint64_t summed_ = 0;
  bool stopped_ = false;
  std::map<std::uint64_t, SearchResult> waiting_;
  SearchResult total_;
  std::exception_ptr error_;
};

SearchResult run_batch(Worker& worker, const Search& search, Ledger::Batch batch) {
  SearchResult result;
  const std::uint64_t end = batch.first + batch.count;
  for (std::uint64_t next = batch.first; next < end;) {
    result.stop = worker.search(search.plan, search.seed, next, end - next);
    if (!result.stop || !search.known.contains(result.stop->violation.signature())) break;
    ++result.known[result.stop->violation.signature()];
    next = result.stop->index + 1;
    result.stop.reset();
  }
  result.tally = worker.take_tally();
  result.tally.cases = (result.stop ? result.stop->index + 1 : end) - batch.first;
  return result;
}

}  // namespace

SearchResult search(const SubjectSpec& subject, const Search& search) {
  Ledger ledger(search);
  const auto work = [&] {
    try {
      Worker worker(subject);
      while (const auto batch = ledger.take())
        ledger.give(*batch, run_batch(worker, search, *batch));
    } catch (const Interrupted&) {
      ledger.fail(nullptr);
    } catch (...) {
      ledger.fail(std::current_exception());
    }
  };
  std::vector<std::jthread> helpers;
  for (unsigned job = 1; job < search.jobs; ++job) helpers.emplace_back(work);
  work();
  helpers.clear();
  return std::move(ledger).total();
}

std::uint64_t default_cases(const Plan& plan) {
  const Profile& profile = plan.profile;
  if (profile.has(TENURE_IS_JVM)) return 50;
  if (profile.has(TENURE_PROCESS_PER_CASE) || plan.sizes == HeapSizes::jvm) return 1000;
  return profile.follows_model() ? 60'000 : 10'000;
}

}  // namespace tenure

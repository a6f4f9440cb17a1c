#include "tenure/properties/shrinker/stepwise.hpp"

#include <utility>

namespace tenure {

StepwiseShrinker::StepwiseShrinker(Profile profile, Finding found, ShrinkOptions options)
    : thread_([this, profile = std::move(profile), found = std::move(found),
               options = std::move(options)] {
        try {
          const auto test = [this](std::span<const Scenario> batch, Work /*fuel*/) {
            return std::vector{ask(batch.front())};
          };
          scenario_ = shrink(test, profile, found, options).scenario;
        } catch (...) {
          error_ = std::current_exception();
        }
        done_ = true;
        give_turn(false);
      }) {
  await_turn(false);
}

// A turn that comes with no verdict ends the shrinker.
StepwiseShrinker::~StepwiseShrinker() { give_turn(true); }

void StepwiseShrinker::answer(Verdict verdict) {
  if (!done_) {
    verdict_ = std::move(verdict);
    give_turn(true);
    await_turn(false);
  }
  if (error_) std::rethrow_exception(error_);
}

Verdict StepwiseShrinker::ask(const Scenario& candidate) {
  scenario_ = candidate;
  give_turn(false);
  await_turn(true);
  std::optional<Verdict> verdict = std::exchange(verdict_, std::nullopt);
  if (!verdict) throw Interrupted{};
  return std::move(*verdict);
}

void StepwiseShrinker::give_turn(bool to_shrinker) {
  {
    const std::scoped_lock lock(mutex_);
    shrinkers_turn_ = to_shrinker;
  }
  turned_.notify_one();
}

void StepwiseShrinker::await_turn(bool as_shrinker) {
  std::unique_lock lock(mutex_);
  turned_.wait(lock, [&] { return shrinkers_turn_ == as_shrinker; });
}

}  // namespace tenure

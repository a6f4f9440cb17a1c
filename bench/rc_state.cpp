// The yardstick for the harness: what RapidCheck's own state testing costs with nothing under test.
#include <rapidcheck.h>
#include <rapidcheck/state.h>

#include <ctime>
#include <stdexcept>

#include "comparisons.hpp"

namespace tenure::bench {
namespace {

struct Counter {
  int value = 0;
  std::uint64_t* steps = nullptr;
};

template <int Change>
struct Add : rc::state::Command<int, Counter> {
  void apply(int& model) const override { model += Change; }
  void run(const int& model, Counter& counter) const override {
    counter.value += Change;
    ++*counter.steps;
    RC_ASSERT(counter.value == model + Change);
  }
};

}  // namespace

double rc_state_rate() {
  std::uint64_t steps = 0;
  const auto property = [&steps] {
    Counter counter{.steps = &steps};
    rc::state::check(0, counter, rc::state::gen::execOneOfWithArgs<Add<1>, Add<-1>>());
  };
  rc::detail::TestParams parameters;
  parameters.seed = 1;
  parameters.maxSuccess = 40'000;
  const std::clock_t start = std::clock();
  const rc::detail::TestResult result =
      rc::detail::checkTestable(property, rc::detail::TestMetadata(), parameters);
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  if (!result.is<rc::detail::SuccessResult>()) throw std::runtime_error("the counter failed");
  return static_cast<double>(steps) / seconds;
}

}  // namespace tenure::bench

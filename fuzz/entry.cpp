// libFuzzer's entry points. On its own the binary stops at the first violation, like any fuzzer.
// Under `tenure fuzz` it records findings and goes on, and for the shrinker it is a worker.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "tenure/fuzz/crash_report.hpp"
#include "tenure/fuzz/supervised.hpp"
#include "tenure/properties/search/case_source.hpp"
#include "tenure/properties/worker/serve.hpp"

namespace {

using namespace tenure;
using namespace tenure::fuzz;

__attribute__((section("__libfuzzer_extra_counters"))) std::array<std::uint8_t, feature_count>
    features;

// Never destroyed, since libFuzzer leaves by exit() from anywhere.
Target* target = nullptr;
Tally tally;               // of a fuzzer on its own
#ifdef TENURE_FUZZER_ONLY  // as on OSS-Fuzz, where nothing supervises it
constexpr Supervised* supervised = nullptr;
#else
Supervised* supervised = nullptr;
#endif

std::string_view view(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

// An error in mid-run is the subject's. It ends as a crash, since libFuzzer then saves the input.
template <class Function>
auto or_crash(Function function) try {
  return function();
} catch (const InputError& error) {
  crash("subject-error", error.what());
}

void tell_of_unfinished() {
  if (tally.unfinished == 0) return;
  fmt::print(stderr, "tenure-fuzzer: {} of {} inputs ran out of fuel, and are unfinished\n",
             tally.unfinished, tally.cases);
}

std::size_t make_input(std::string_view input, std::string_view other, std::uint8_t* out,
                       std::size_t most, unsigned seed) {
  if (supervised != nullptr) supervised->start_mutating();
  Dice dice(seed);
  const std::string made = or_crash([&] { return target->make_input(input, other, dice, most); });
  return std::ranges::copy(made, out).out - out;
}

}  // namespace

extern "C" {

// The checker allocates all the time, and neither its stacks nor its leaks are of interest.
// ASan's fake stack would hide roots from a collector that scans the real one. A container's
// annotations are wrong if the checker, which has no sanitizer, shares its code.
const char* __asan_default_options() {
  return "detect_leaks=0:malloc_context_size=0:quarantine_size_mb=16:allocator_may_return_null=1:"
         "detect_stack_use_after_return=0:detect_container_overflow=0";
}

int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
#ifndef TENURE_FUZZER_ONLY
  if (Supervised::is_wanted()) {
    supervised = new Supervised(tenure_describe, features);
    target = &supervised->target();
    return 0;
  }
  if (SubjectProcess::is_wanted()) serve(read_case_source, tenure_describe);
#endif
  try {
    target = new Target(tenure_describe);
    std::atexit(tell_of_unfinished);
  } catch (const InputError& error) {
    std::fprintf(stderr, "tenure-fuzzer: %s\n", error.what());
    std::_Exit(2);
  }
  return 0;
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  or_crash([input = view(data, size)] {
    if (supervised != nullptr) return supervised->run(input);
    if (const auto violation = target->run(input, features, tally))
      target->abort_with(input, *violation);
  });
  target->book(view(data, size));
  return 0;
}

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t most,
                                    unsigned seed) {
  return make_input(view(data, size), {}, data, most, seed);
}

std::size_t LLVMFuzzerCustomCrossOver(const std::uint8_t* first, std::size_t first_size,
                                      const std::uint8_t* second, std::size_t second_size,
                                      std::uint8_t* out, std::size_t most, unsigned seed) {
  return make_input(view(first, first_size), view(second, second_size), out, most, seed);
}
}

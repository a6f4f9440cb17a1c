// The baseline for our fuzzer: the same inputs and checker, with libFuzzer's own mutations and only
// the subject's coverage.
#include <array>
#include <cstdlib>

#include "tenure/fuzz/target.hpp"

extern "C" {

// As in our fuzzer, so that neither pays more for the checker's allocations.
const char* __asan_default_options() {
  return "detect_leaks=0:malloc_context_size=0:quarantine_size_mb=16:allocator_may_return_null=1";
}

tenure::fuzz::Target* target = nullptr;

int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  target = new tenure::fuzz::Target(nullptr);
  return 0;
}

int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  static std::array<std::uint8_t, tenure::fuzz::feature_count> unread;
  static tenure::Tally tally;
  if (target->run({reinterpret_cast<const char*>(data), size}, unread, tally)) std::abort();
  return 0;
}
}

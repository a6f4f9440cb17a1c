#include "tenure/properties/worker/leaks.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <sstream>

#include "tenure/properties/worker/process.hpp"
#include "tenure/properties/worker/stack_walker.hpp"

// Only a sanitized program has them.
extern "C" {
[[gnu::weak]] std::size_t __sanitizer_get_current_allocated_bytes();
[[gnu::weak]] void __lsan_disable();
[[gnu::weak]] void __lsan_enable();
[[gnu::weak]] int __lsan_do_recoverable_leak_check();
}

namespace tenure {
namespace {

std::int64_t allocated_bytes() {
  return static_cast<std::int64_t>(__sanitizer_get_current_allocated_bytes());
}

// The first stack of LeakSanitizer's report has lines like "#1 0x7f3a in open".
std::vector<std::uintptr_t> first_stack_in(const std::string& report) {
  std::vector<std::uintptr_t> addresses;
  std::istringstream lines(report.substr(std::min(report.rfind("ERROR: LeakSan"), report.size())));
  for (std::string line; std::getline(lines, line) && (addresses.empty() || !line.empty());) {
    std::string number;
    std::uintptr_t address = 0;
    if (std::istringstream(line) >> number >> std::hex >> address && number.starts_with('#'))
      addresses.push_back(address);
  }
  return addresses;
}

}  // namespace

LeakFinder::LeakFinder(Board& board) : board_(board) {
  if (__lsan_disable == nullptr) board_.seeks_leaks = false;
  if (board_.seeks_leaks) __lsan_disable();
}

Verdict LeakFinder::run_weighed(const RunCase& run_case, bool again) {
  const std::int64_t before = allocated_bytes();
  std::optional<Verdict> verdict = run_case(again);
  // Our own verdict is no growth, and a copy shows its size.
  const std::int64_t after = allocated_bytes();
  Verdict copy = *verdict;
  const std::int64_t copy_bytes = allocated_bytes() - after;
  verdict.reset();
  growth_ = allocated_bytes() - copy_bytes - before;
  return copy;
}

Verdict LeakFinder::run(const RunCase& run_case) {
  if (!board_.seeks_leaks) return run_case(false);
  Verdict verdict = run_weighed(run_case, false);
  if (verdict.violation || growth_ <= 0 || ++suspicions_ < next_look_) return verdict;

  // Enough for a runtime that frees a few heaps late to have freed the one that is watched.
  constexpr int repetitions = 8;
  for (int i = 0; i < repetitions; ++i) {
    const bool is_watched = i == 1;
    if (is_watched) __lsan_enable();
    Verdict repeated = run_weighed(run_case, true);
    if (is_watched) __lsan_disable();
    if (repeated.violation) return repeated;
    if (growth_ <= 0) {
      suspicions_ = next_look_ - 1;
      return verdict;
    }
  }
  end_if_unreachable();
  suspicions_ = 0;
  next_look_ *= 2;
  return verdict;
}

void LeakFinder::end_if_unreachable() {
  board_.stage = Board::Stage::seeking_leak;
  const bool leaks = __lsan_do_recoverable_leak_check() != 0;
  board_.stage = leaks ? Board::Stage::in_case : Board::Stage::between_cases;
  if (!leaks) return;
  put_stack(first_stack_in(both_ends_of(Descriptor(dup(STDERR_FILENO)), board_.output_start, mib)));
  fmt::print(stderr, "{} {} bytes with each heap of this scenario\n", leak_notice, growth_);
  _exit(1);
}

}  // namespace tenure

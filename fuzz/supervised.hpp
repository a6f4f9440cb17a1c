// A fuzzer that runs under `tenure fuzz`. No finding stops it for long: a violation is only noted,
// and after a crash or a hang it goes on from a copy of itself that has the corpus already loaded.
#pragma once

#include <atomic>
#include <chrono>
#include <set>

#include "tenure/fuzz/inbox.hpp"
#include "tenure/fuzz/target.hpp"
#include "tenure/fuzz/watchdog.hpp"

namespace tenure::fuzz {

constexpr const char* inbox_variable = "TENURE_INBOX";
constexpr const char* error_prefix = "tenure-fuzzer: ";
constexpr int scoreboard_descriptor = 3;
constexpr int restart_status = 99;

// Memory that a campaign shares with its fuzzers.
struct Scoreboard {
  std::atomic<pid_t> campaign = 0;
  std::atomic<std::uint64_t> runs = 0;
  std::atomic<std::uint64_t> steps = 0;
  std::atomic<std::uint64_t> failing_runs = 0;
  std::atomic<std::uint64_t> lives = 0;    // copies started
  std::atomic<unsigned> patience = 0;      // the watchdog's: it rises at each false alarm
  std::atomic<bool> stalls_fail = false;   // one has been confirmed, so the rest count as failing
  std::atomic<bool> corpus_kills = false;  // some stored input crashes or hangs the subject
};

class Supervised {
 public:
  static bool is_wanted();
  explicit Supervised(Target& target);

  void run(std::string_view input, Features features);

  // Call before each mutation. Returns a number that differs between the copies of a fuzzer.
  std::uint64_t start_mutating();

 private:
  void die_with(pid_t parent);
  bool survives_in_a_copy(std::string_view input, Features features);
  void check(std::string_view input, Features features);
  static void on_death();
  static void on_tick(int signal);

  Target& target_;
  Inbox inbox_;
  Watchdog watchdog_;
  Scoreboard* scoreboard_;
  std::set<std::string> posted_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::uint64_t life_ = 0;  // 0 while the corpus loads
  std::optional<std::string_view> running_;
  std::uint64_t runs_ = 0;
};

}  // namespace tenure::fuzz

// Everything that a scenario fixes before its first statement.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "tenure/scenario/policy.hpp"

namespace tenure {

using Bytes = std::uint64_t;
constexpr Bytes kib = 1024;
constexpr Bytes mib = 1024 * kib;
constexpr Bytes gib = 1024 * mib;
constexpr Bytes word_bytes = 8;
constexpr std::uint32_t max_age = 15;  // an age has four bits

constexpr Bytes round_down(Bytes value, Bytes unit) { return value / unit * unit; }
constexpr Bytes round_up(Bytes value, Bytes unit) { return round_down(value + unit - 1, unit); }

struct Capacities {
  Bytes eden = 0;
  Bytes survivor = 0;  // each of the two
  Bytes old = 0;

  [[nodiscard]] Bytes total() const { return eden + 2 * survivor + old; }
  bool operator==(const Capacities&) const = default;
};

constexpr Bytes heap_grain = 2 * mib;  // what one page of a JVM's card table covers
constexpr Bytes space_grain(const Policy& policy) {
  return policy.collector == Collector::parallel ? 512 * kib : 64 * kib;
}
constexpr Bytes default_young = 1280 * kib;  // NewSize, when no flag gives it

// The JVM's sizing flags.
struct Sizing {
  Bytes heap = 20 * mib;                    // -Xms and -Xmx
  std::optional<Bytes> young = 10 * mib;    // -Xmn; without it NewRatio decides
  std::optional<Bytes> old = std::nullopt;  // OldSize
  std::uint32_t survivor_ratio = 8;
  std::uint32_t new_ratio = 2;

  bool operator==(const Sizing&) const = default;
};

struct Settings {
  Policy policy = default_policy();
  Sizing sizing;
  std::optional<Capacities> heap;  // a `heap` line, which takes the place of `sizing`
  Tuning tuning;
  Bytes resident = 0;
  std::vector<Bytes> history;
  Bytes startup = 0;  // garbage that the thread has allocated, so that it starts with a TLAB

  bool operator==(const Settings&) const = default;
};

// What some flags set, without their text. The rest of a scenario's settings stays.
struct Overrides {
  std::optional<Bytes> heap;
  std::optional<std::optional<Bytes>> young;
  std::optional<Bytes> old;
  std::optional<std::uint32_t> survivor_ratio;
  std::optional<std::uint32_t> new_ratio;
  std::array<std::optional<std::uint64_t>, tuning_rows.size()> tuning;  // by row

  // Throws InputError if the settings' policy or `heap` line leaves no place for one of them.
  void apply_to(Settings& settings) const;
};

// The sizes of the spaces, as the policy's JVM derives them from the flags.
Capacities capacities(const Settings& settings);

// The highest value that the policy allows for a setting.
std::uint64_t most_of(const TuningRow& row, const Policy& policy);

// `startup` needs TLABs, and is at most half of a JVM's Eden.
Bytes most_startup(const Settings& settings);

// Whether a scenario file could give these sizes and values.
bool is_valid(const Settings& settings);
// Also resets the settings that the new policy lacks.
void switch_policy(Settings& settings, const Policy& policy);

}  // namespace tenure

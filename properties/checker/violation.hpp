// What can be broken, and the account of one breach.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tenure/scenario/ids.hpp"

namespace tenure {

enum class Rule : std::uint8_t {
  // The policy.
  sizing,
  tlab,
  eden_first,
  pretenure,
  age_threshold,
  dynamic_age,
  promotion_guarantee,
  survivors,
  failed_promotion,
  pause,
  full_collection,
  humongous,
  eager_reclaim,
  old_after_full,
  // The invariants.
  no_live_object_lost,
  payload_intact,
  new_object_zeroed,
  hash_stable,
  lock_held,
  no_dangling_reference,
  no_overlap,
  age_fits_4_bits,
  young_empty_after_minor,
  used_bytes,
  no_garbage_after_full,
  out_of_memory,
  remembered_set,
  bounded_heap,
  weak_kept,
  weak_cleared,
  finalized_when_dead,
  finalizer_runs,
  pinned_stays,
  heap_verifies,
  keeps_pace,
  // The rest.
  expectation,
  log,
  contract,
  crash,
  hang,
  memory_blow_up,
};
constexpr std::size_t rule_count = static_cast<std::size_t>(Rule::memory_blow_up) + 1;

// "age-threshold"
std::string_view name_of(Rule rule);
// The rule in one sentence.
std::string_view claim_of(Rule rule);

// Where in the program's graph a violation shows: at an object, or at one of its references or weak
// entries. With no object, the index is that of a variable.
struct Site {
  ObjectNumber object = no_number;
  std::optional<std::uint32_t> index = std::nullopt;
  bool is_weak = false;
};

struct Violation {
  Rule rule = Rule::crash;
  std::string what;  // the thing compared: "the age of #3 (b, byte[8])"
  std::string expected;
  std::string actual;
  std::vector<std::string> reasons;  // why the model expected that
  std::string frame;                 // tells failures of one rule apart: where a crash was
  Site site{};
  std::uint64_t step = 0;                // from 1; 0 is before the first
  std::optional<std::size_t> statement;  // its index in the scenario
  std::string output;  // all that the subject printed in that case, or both ends of a great deal

  // Two violations are the same failure when these are equal.
  [[nodiscard]] std::string signature() const;
};

}  // namespace tenure

// Explores every state that the model can reach with a few objects in a tiny heap.
//
// A state is the model's Heap, and a step is its advance(). So that the states are finite in
// number, whatever the length of the program, some things are left unknown and followed every way:
//   - the promotion average, each time that it is read, and the order of each minor collection;
//   - whether an object is hashed or locked, and whether Parallel's death march is about to end;
//   - the graph. A policy asks only which objects the variables reach, and which young ones dead
//     old objects reach, so each step takes every such choice afresh.
// States are one if they differ only in the names of objects, in ages in old, which no object
// leaves alive, or in counts of collections that no rule tells apart. So each run of a program is a
// path here, though not each path is a run.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "tenure/model/heap.hpp"

namespace tenure::proof {

enum class Claim : std::uint8_t {
  age_fits,
  age_15_is_reached,
  nothing_is_lost,
  nothing_is_overfull,
  certain_promotion_succeeds,
  memory_runs_out_last,  // stays last
};
constexpr std::size_t claim_count = static_cast<std::size_t>(Claim::memory_runs_out_last) + 1;

// Parallel buffers the first. The others are half of Eden, all of Eden, and more.
constexpr std::array object_sizes{2 * kib, 256 * kib, 512 * kib, 768 * kib};
// The heap, and each set of flags that is explored.
std::vector<Settings> settings_for(const Policy& policy);

struct Step {
  Heap before;
  Marks live;
  Statement statement;
};

// A shortest path that breaks a claim. None is needed where age 15 is never reached.
struct Refutation {
  Claim claim;
  Settings settings;
  std::vector<Step> steps;

  // Parallel's guarantee forgets that a promotion takes a whole buffer, in the JVM as in the model.
  [[nodiscard]] bool is_known() const;
};

struct Result {
  std::uint64_t states = 0;
  std::vector<Refutation> refutations;  // at most one for each claim

  // Whether all is proved that is not known to be false.
  [[nodiscard]] bool holds() const;
};

constexpr bool can_prove(const Policy& policy) {
  return policy.collector == Collector::serial || policy.collector == Collector::parallel;
}
// For the programs that never have more than so many objects in the heap, dead ones included.
Result prove(const Policy& policy, std::size_t most_objects);

}  // namespace tenure::proof

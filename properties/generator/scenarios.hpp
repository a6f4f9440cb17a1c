// Random scenarios, aimed at the boundaries of a policy's comparisons.
#pragma once

#include <optional>
#include <vector>

#include "tenure/properties/checker/finding.hpp"
#include "tenure/properties/generator/dice.hpp"
#include "tenure/properties/subject/profile.hpp"

namespace tenure {

enum class HeapSizes : std::uint8_t {
  mixed,
  tiny,  // a few kilobytes of Eden, which reach deep states in few steps
  jvm,   // megabytes, sized by flags
};

// What a subject does, found by trial, since what it declares may be nothing or may mislead. Only
// counts go into these and never a time, so they are the same in every run.
struct Measures {
  // The garbage that makes it collect, however small a heap it is given. 0 if that is little.
  Bytes period = 0;
  // A live payload with which it ran out of memory, however large a heap. 0 if it did not.
  Bytes room = 0;
  // Lengths of byte array at which it starts to do otherwise, as where large objects begin.
  std::vector<Bytes> edges;
  // About how many stores of young objects into old ones force a collection, or a full one, or 0.
  std::uint64_t stores = 0;
  // The `set` statements under which a cycle takes the most steps, so that the program can get in
  // between any two parts of it, and about how many steps that is in a nearly empty heap.
  std::vector<Statement> finest_knobs;
  std::uint64_t steps_in_a_cycle = 0;
};

// What to generate for.
struct Plan {
  Profile profile;
  // Without one: the subject's own, or if it has none, every preset and mixes of their variants.
  std::optional<Policy> policy = std::nullopt;
  HeapSizes sizes = HeapSizes::mixed;
  Bytes longest_object = ~Bytes{0};  // its payload, and 8 bytes for each reference
  Measures measures{};

  // About how much its heap holds, whatever a scenario asks for. 0 if that is not known.
  [[nodiscard]] Bytes built_in_room() const {
    return measures.room != 0 ? measures.room + measures.room / 4
                              : profile.fixed_capacities.total();
  }
  // The presets, or the one policy.
  [[nodiscard]] std::vector<Policy> policies() const;
};

// Whatever the subject has built in.
Capacities draw_capacities(const Settings& settings, const Profile& profile, bool tiny, Dice& dice);
// With this heap, if one is given and the subject and the plan allow a `heap` line.
Settings generate_settings(const Plan& plan, Dice& dice,
                           std::optional<Capacities> heap = std::nullopt);
// A short one, of a few hundred steps at most. RapidCheck's size, 0 to 100, scales them down.
Case generate_short_case(const Plan& plan, Dice& dice, int size = 100);
// The nth long one of a search, which makes some count large.
Case generate_long_case(const Plan& plan, std::uint64_t n, Dice& dice);
// One that is aimed at the boundaries of G1's rules.
Case generate_g1_case(const Plan& plan, Dice& dice);
// Case number `index` of a seed. Most are short.
Case generate_case(const Plan& plan, std::uint64_t seed, std::uint64_t index);

// The first `count` statements of a scenario, and then a few moves that are aimed from there.
Scenario improvise_after(const Scenario& scenario, std::size_t count, const Plan& plan, Dice& dice);

}  // namespace tenure

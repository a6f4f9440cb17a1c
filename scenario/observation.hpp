// What a collector was seen to do. A line of a log is one of these, and so is a look at a subject.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "tenure/scenario/scenario.hpp"

namespace tenure {

struct Placement {
  ObjectNumber number = no_number;
  ObjectId id = null_object;  // not in logs
  Space space = Space::eden;
  std::uint32_t age = 0;

  bool operator==(const Placement&) const = default;
};

// What the collector chose to do about a weak reference or a finalizer.
struct Notice {
  enum class What : std::uint8_t { cleared, finalized };
  What what = What::cleared;
  ObjectNumber number = no_number;  // the holder, none for a weak root; or the finalized object
  std::uint32_t index = 0;          // of the entry, or of the weak root's variable
  // Not in logs.
  ObjectId id = null_object;
  ObjectId target = null_object;  // what the entry was weak in

  bool operator==(const Notice&) const = default;
};
constexpr std::array<std::string_view, 2> notice_names{"cleared", "finalized"};

struct Observation {
  BySpace<Bytes> used;
  std::uint32_t threshold = 0;
  std::uint64_t full_collections = 0;
  std::optional<Space> placed;  // where this step's `new` went
  bool out_of_memory = false;
  bool collected = false;
  std::vector<Placement> objects;  // when `collected`: by space, then by address
  std::vector<Notice> notices;
  Word phase = no_word;  // of the cycle that is under way

  bool operator==(const Observation&) const = default;
};

// The first line of a log.
struct HeapDescription {
  Capacities capacities;
  Bytes resident = 0;

  bool operator==(const HeapDescription&) const = default;
};

}  // namespace tenure

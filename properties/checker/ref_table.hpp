#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "tenure/subject.h"

namespace tenure {

// A map from references to small numbers. It is refilled after every collection, where a node for
// each entry, as in std::unordered_map, would cost more than the rest of the check.
class RefTable {
 public:
  // Empties it, and makes room for this many references.
  void reset(std::size_t count) {
    entries_.assign(std::bit_ceil(2 * count + 2), {});
    shift_ = std::countl_zero(entries_.size() - 1);
  }

  // The value of a non-null reference; 0 until it is set.
  std::uint32_t& operator[](tenure_ref ref) {
    Entry& entry = entries_[slot_of(ref)];
    entry.ref = ref;
    return entry.value;
  }
  [[nodiscard]] std::uint32_t find(tenure_ref ref) const { return entries_[slot_of(ref)].value; }

 private:
  struct Entry {
    tenure_ref ref = 0;
    std::uint32_t value = 0;
  };

  [[nodiscard]] std::size_t slot_of(tenure_ref ref) const {
    std::size_t slot = std::uint64_t{ref} * 0x9e3779b97f4a7c15 >> shift_;
    while (entries_[slot].ref != 0 && entries_[slot].ref != ref) {
      slot = (slot + 1) & (entries_.size() - 1);
    }
    return slot;
  }

  std::vector<Entry> entries_;
  int shift_ = 0;
};

}  // namespace tenure

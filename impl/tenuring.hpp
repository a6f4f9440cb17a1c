// What earlier collections teach: the next tenuring threshold, and how much promotion to expect.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tenure/impl/config.hpp"
#include "tenure/impl/mark_word.hpp"

namespace tenure::impl {

// What a minor collection copied to to-space, by the age of the copies.
struct AgeTable {
  std::size_t words[MarkWord::max_age + 1] = {};

  std::uint32_t next_threshold(const Config& config) const;
};

class PromotionHistory {
 public:
  void add(std::uint64_t promoted_bytes, const Config& config);

  bool mean_is_below(std::uint64_t bytes) const;
  std::uint64_t padded_average_bytes() const;

 private:
  __extension__ using Wide = unsigned __int128;

  std::uint64_t count_ = 0;
  Wide total_bytes_ = 0;
  // In binary32, rounded after every operation, as HotSpot has them.
  float average_ = 0;
  float deviation_ = 0;
  float padded_ = 0;
};

}  // namespace tenure::impl

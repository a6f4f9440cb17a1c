// A full collection's mark bitmap: one bit for each word of the heap, so 64 bits for each card.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "tenure/impl/card_table.hpp"

namespace tenure::impl {

class LiveMap {
 public:
  LiveMap() = default;
  explicit LiveMap(std::uint64_t* bits) : bits_(bits) {}

  void clear(Position from, Position end) const {
    const std::size_t first = from / card_words;
    std::memset(bits_ + first, 0, (cards_below(end) - first) * sizeof *bits_);
  }

  bool is_set(Position word) const { return (bits_[word / 64] >> (word % 64) & 1) != 0; }
  void set(Position word) const { bits_[word / 64] |= std::uint64_t{1} << (word % 64); }
  void set(Position start, std::size_t words) const {
    std::uint64_t* bits = bits_ + start / 64;
    std::uint64_t mask = all << (start % 64);
    std::size_t left = start % 64 + words;
    for (; left > 64; left -= 64, mask = all) *bits++ |= mask;
    *bits |= mask & all >> (64 - left);
  }

  // The first such word in [from, end), or `end`.
  Position next_live(Position from, Position end) const { return next(from, end, 0); }
  Position next_dead(Position from, Position end) const { return next(from, end, all); }

  std::size_t live_words_on(std::size_t card) const { return __builtin_popcountll(bits_[card]); }
  // Counts from the start of the word's own card.
  std::size_t live_words_before(Position word) const {
    return __builtin_popcountll(bits_[word / 64] & ~(all << (word % 64)));
  }

 private:
  static_assert(card_words == 64);
  static constexpr std::uint64_t all = ~std::uint64_t{0};

  Position next(Position from, Position end, std::uint64_t flip) const {
    for (; from < end; from = (from / 64 + 1) * 64) {
      const std::uint64_t ahead = (bits_[from / 64] ^ flip) >> (from % 64);
      if (ahead == 0) continue;
      from += __builtin_ctzll(ahead);
      return from < end ? from : end;
    }
    return end;
  }

  std::uint64_t* bits_ = nullptr;
};

}  // namespace tenure::impl

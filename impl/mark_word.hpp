// The first word of every object. Lock bits, age and hash are where HotSpot 17 has them.
//
//   63        39 38         8  7  6   3     2      1  0
//   | lock depth | hash (0: none) | - | age | stranded | state |
//
// The state is 01 unlocked, 00 locked, or 11 forwarded. A forwarded mark, seen only during a minor
// collection, holds the reference to the copy in its upper half.
#pragma once

#include <cstdint>

namespace tenure::impl {

// An object, as the number of 8-byte words from the heap's base to its header.
enum class Ref : std::uint32_t { null = 0 };

class MarkWord {
 public:
  static constexpr std::uint32_t max_age = 15;
  static constexpr std::uint32_t max_hash = (1U << 31) - 1;
  static constexpr std::uint32_t max_lock_depth = (1U << 25) - 1;

  std::uint64_t bits() const { return bits_; }

  std::uint32_t age() const { return field(age_shift, max_age); }
  MarkWord aged() const { return age() < max_age ? MarkWord(bits_ + (1 << age_shift)) : *this; }
  MarkWord without_age() const { return with(age_shift, max_age, 0); }

  std::uint32_t hash() const { return field(hash_shift, max_hash); }
  MarkWord with_hash(std::uint32_t hash) const { return with(hash_shift, max_hash, hash); }

  bool is_locked() const { return state() == locked; }
  std::uint32_t lock_depth() const { return field(depth_shift, max_lock_depth); }
  MarkWord with_lock_depth(std::uint32_t depth) const {
    return with(depth_shift, max_lock_depth, depth)
        .with(0, state_mask, depth > 0 ? locked : unlocked);
  }

  static MarkWord forwarding_to(Ref copy) {
    return MarkWord(static_cast<std::uint64_t>(copy) << 32 | forwarded);
  }
  bool is_forwarded() const { return state() == forwarded; }
  Ref forwardee() const { return static_cast<Ref>(bits_ >> 32); }

  // A survivor that fitted nowhere. It has a bit of its own, so the rest needs no saving.
  bool is_stranded() const { return field(stranded_shift, 1) != 0; }
  MarkWord with_stranded(bool stranded) const { return with(stranded_shift, 1, stranded ? 1 : 0); }

  MarkWord() = default;

 private:
  static constexpr std::uint32_t locked = 0b00, unlocked = 0b01, forwarded = 0b11;
  static constexpr std::uint32_t state_mask = 0b11;
  static constexpr int stranded_shift = 2, age_shift = 3, hash_shift = 8, depth_shift = 39;

  explicit MarkWord(std::uint64_t bits) : bits_(bits) {}

  std::uint32_t state() const { return field(0, state_mask); }
  std::uint32_t field(int shift, std::uint32_t mask) const {
    return static_cast<std::uint32_t>(bits_ >> shift) & mask;
  }
  MarkWord with(int shift, std::uint64_t mask, std::uint64_t value) const {
    return MarkWord((bits_ & ~(mask << shift)) | value << shift);
  }

  std::uint64_t bits_ = unlocked;
};

}  // namespace tenure::impl

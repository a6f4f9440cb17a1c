#pragma once

#include <bit>
#include <cstdint>
#include <initializer_list>

namespace tenure {

// Random choices that are the same on every platform, which the standard distributions are not.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(seed) {}

  // SplitMix64.
  std::uint64_t next() {
    std::uint64_t mixed = state_ += 0x9e3779b97f4a7c15;
    mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
    mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
    return mixed ^ mixed >> 31;
  }

  // 0 when `count` is 0.
  template <class T>
  T below(T count) {
    return static_cast<T>(static_cast<__uint128_t>(next()) * static_cast<std::uint64_t>(count) >>
                          64);
  }
  std::uint64_t between(std::uint64_t least, std::uint64_t most) {
    return most <= least ? least : least + below(most - least + 1);
  }
  // Each power of two in the range is about as likely as any other.
  std::uint64_t scaled(std::uint64_t least, std::uint64_t most) {
    if (most <= least) return least;
    const std::uint64_t bits = between(std::bit_width(least), std::bit_width(most));
    const std::uint64_t top = (std::uint64_t{1} << bits) - 1;
    return between(least > top / 2 ? least : top / 2 + 1, most < top ? most : top);
  }
  bool one_in(std::uint64_t count) { return below(count) == 0; }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }

 private:
  std::uint64_t state_;
};

}  // namespace tenure

#pragma once

#include "tenure/report/playback.hpp"
#include "tenure/report/words.hpp"

namespace tenure::report {

// What the model knows of an object's first word. It has no value for the hash.
struct MarkWord {
  std::uint32_t age = 0;
  bool hashed = false;
  bool locked = false;

  bool operator==(const MarkWord&) const = default;
};

MarkWord mark_word_of(const Moment& moment, ObjectId id);

// All 64 bits, where the policy's JVM has them, with `h` for each bit of a hash.
void draw_mark_word(const Policy& policy, const MarkWord& mark, bool with_legend, Lines& lines);

}  // namespace tenure::report

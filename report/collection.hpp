// One collection in words: the part of explain() that deals with many objects.
#pragma once

#include <span>

#include "tenure/report/explain.hpp"

namespace tenure::report {

inline bool starts_collection(const Event& event) {
  return event.outcome == Outcome::minor_started || starts_full_collection(event.outcome);
}
inline Tone tone_of(Space space) { return space == Space::old ? Tone::old : Tone::young; }

// "size 524,304 (512K) > Eden's free space 524,288 (512K)". `headers` are the header bytes that
// count towards this answer; they are named if it would have been the other one without them.
std::string compared(const Decision& decision, Bytes headers = 0);

// Tells the step's collection number `index`, which `entries` start with. Returns how many it took.
std::size_t tell_collection(const Moment& moment, const Detail& detail,
                            std::span<const Trace::Entry> entries, std::size_t index, Lines& lines);

// What a subject was seen to hold after the collections of one step.
void tell_observed_collection(const Moment& moment, const Detail& detail, Lines& lines);

}  // namespace tenure::report

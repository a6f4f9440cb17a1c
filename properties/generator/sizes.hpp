// The counts and sizes at which a collector is likely to have a limit or to change its ways.
#pragma once

#include "tenure/properties/generator/scenarios.hpp"

namespace tenure {

// At or a little past a power of two, which is mostly the highest that `most` allows.
std::uint64_t telling_count(std::uint64_t most, Dice& dice);

// Each count up to `most` that is within a few of a power of two or of ten, in rising order. A
// structure's own parts may be all that the count is short of.
std::vector<std::uint64_t> exact_counts(std::uint64_t most);

constexpr Bytes less(Bytes from, Bytes amount) { return from - std::min(from, amount); }

// Of references and payload together, in the range.
Bytes telling_length(Bytes least, Bytes most, const Plan& plan, Dice& dice);

// What a shape's references and payload take in most runtimes.
constexpr Bytes length_of(Shape shape) { return word_bytes * shape.refs + shape.bytes; }
Bytes longest_object_in(const Scenario& scenario);
Shape shape_of_length(Kind kind, Bytes length, const Profile& profile, Dice& dice);
// The shape, cut down to this length.
Shape at_most(Shape shape, Bytes length);

}  // namespace tenure

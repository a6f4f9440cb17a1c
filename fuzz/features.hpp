// Coverage of the model, for libFuzzer. Which lines a subject runs says little about a boundary,
// or about what kind of object met with what fate.
#pragma once

#include <cstdint>
#include <span>

#include "tenure/model/trace.hpp"
#include "tenure/properties/checker/tally.hpp"
#include "tenure/scenario/graph.hpp"

namespace tenure::fuzz {

constexpr std::size_t feature_count = 8192;
using Features = std::span<std::uint8_t, feature_count>;

// Sets the features of one step.
void note_features(const Trace& trace, const Graph& graph, Flow flow, Features features);

// Sets the feature of a whole run with no model beside it: its length and its mix of collections.
void note_features(const Tally& tally, Features features);

}  // namespace tenure::fuzz

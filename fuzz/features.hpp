// Coverage of the model, for libFuzzer. Which lines a subject runs says little about a boundary,
// or about what kind of object met with what fate.
#pragma once

#include <cstdint>
#include <span>

#include "tenure/model/trace.hpp"
#include "tenure/scenario/graph.hpp"

namespace tenure::fuzz {

// The model's come first. The rest are the checker's situations, which every subject has.
constexpr std::size_t model_feature_count = 12288;  // features.cpp asserts that they fit
constexpr std::size_t feature_count = model_feature_count + 4096;
using Features = std::span<std::uint8_t, feature_count>;

// Sets the features of one step.
void note_features(const Trace& trace, const Graph& graph, Flow flow, Features features);

}  // namespace tenure::fuzz

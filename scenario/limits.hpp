// How large an input may be. Past any of these the readers refuse it.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tenure/scenario/settings.hpp"

namespace tenure {

// Of a scenario file, and of one line of a log.
constexpr Bytes max_source_bytes = 256 * mib;
constexpr std::size_t max_repeat_depth = 100;
// Of parentheses in a number, and of arrays and objects in a line of a log.
constexpr std::size_t max_bracket_depth = 100;
// An expectation counts as a step here, and so does a round of an empty `repeat`.
constexpr std::uint64_t max_steps = 1'000'000'000;
// A larger heap is out of reach of 4-byte references.
constexpr Bytes max_heap_bytes = 31 * gib;
// The longest array that every JVM allows.
constexpr std::uint32_t max_array_length = (1U << 31U) - 9;
// refs + bytes. A class file holds at most 65,535 fields.
constexpr std::uint32_t max_instance_fields = 65'000;
constexpr std::size_t max_variables = 1'000'000;
// Samples on a `history` line. Each is at most max_heap_bytes.
constexpr std::size_t max_history = 10'000;

}  // namespace tenure

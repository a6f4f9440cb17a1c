#include "tenure/properties/checker/pattern.hpp"

#include <algorithm>
#include <array>
#include <cstring>

namespace tenure {
namespace {

// Each payload is a run of windows onto one table of noise, so that the C library's own memcpy and
// memcmp do the work. Where a window starts depends on the object and on how far into it we are.
constexpr std::size_t window_bytes = 2048;
constexpr std::size_t starts = 8191;  // a prime: only objects this many apart have one payload

// Every fourth group of four bytes is a small number, which a collector that mistakes data for
// compressed references will want to follow.
const auto noise = [] {
  std::array<std::uint32_t, (starts + window_bytes) / 4 + 1> words{};
  std::uint64_t state = 0;
  for (std::size_t i = 0; i < words.size(); ++i) {
    state = state * 6364136223846793005 + 1442695040888963407;
    const auto word = static_cast<std::uint32_t>(state >> 32);
    words[i] = i % 4 == 2 ? word % 511 + 1 : word;
  }
  return words;
}();
constexpr std::array<std::byte, window_bytes> zeros{};

const std::byte* uniform_window(std::uint64_t number) {
  static std::array<std::array<std::byte, window_bytes>, 255> windows{};
  auto& its = windows[number % windows.size()];
  if (its[0] == std::byte{}) its.fill(static_cast<std::byte>(1 + number % windows.size()));
  return its.data();
}

const std::byte* window(Pattern pattern, std::size_t offset) {
  if (pattern.is_uniform) return uniform_window(pattern.number);
  const std::size_t start = (pattern.number * 193 + offset / window_bytes * 71) % starts;
  return reinterpret_cast<const std::byte*>(noise.data()) + start;
}

template <class Expected>
std::optional<std::size_t> first_difference(std::span<const std::byte> payload, Expected expected) {
  for (std::size_t offset = 0; offset < payload.size(); offset += window_bytes) {
    const std::byte* const actual = &payload[offset];
    const std::size_t count = std::min(window_bytes, payload.size() - offset);
    if (std::memcmp(actual, expected(offset), count) == 0) continue;
    return std::mismatch(actual, actual + count - 1, expected(offset)).first - payload.data();
  }
  return std::nullopt;
}

}  // namespace

void write_payload(std::span<std::byte> payload, Pattern pattern) {
  for (std::size_t offset = 0; offset < payload.size(); offset += window_bytes) {
    std::memcpy(&payload[offset], window(pattern, offset),
                std::min(window_bytes, payload.size() - offset));
  }
}

std::byte payload_byte(Pattern pattern, std::size_t offset) {
  return window(pattern, offset)[offset % window_bytes];
}

std::optional<std::size_t> first_wrong_byte(std::span<const std::byte> payload, Pattern pattern) {
  return first_difference(payload,
                          [pattern](std::size_t offset) { return window(pattern, offset); });
}

bool has_right_ends(std::span<const std::byte> payload, Pattern pattern) {
  const std::size_t length = std::min(payload.size(), window_bytes);
  const std::size_t tail = (payload.size() - length) / window_bytes * window_bytes;
  return !first_wrong_byte(payload.first(length), pattern) &&
         !first_difference(payload.subspan(tail),
                           [&](std::size_t offset) { return window(pattern, tail + offset); });
}

// One pass does both, while each window is in the cache.
std::optional<std::size_t> write_over_zeros(std::span<std::byte> payload, Pattern pattern) {
  for (std::size_t offset = 0; offset < payload.size(); offset += window_bytes) {
    const std::span part = payload.subspan(offset, std::min(window_bytes, payload.size() - offset));
    if (const auto wrong = first_nonzero_byte(part)) return offset + *wrong;
    std::memcpy(part.data(), window(pattern, offset), part.size());
  }
  return std::nullopt;
}

std::optional<std::size_t> first_nonzero_byte(std::span<const std::byte> payload) {
  return first_difference(payload, [](std::size_t) { return zeros.data(); });
}

}  // namespace tenure

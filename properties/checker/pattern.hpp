// The bytes that the checker keeps in each object. They follow from the object's number.
#pragma once

#include <cstddef>
#include <optional>
#include <span>

#include "tenure/properties/subject/profile.hpp"

namespace tenure {

struct Pattern {
  std::uint64_t number;
  bool is_uniform;
};

inline Pattern pattern_of(const Object& object, const Profile& profile,
                          std::uint32_t rewrites_ago = 0) {
  constexpr std::uint64_t far_apart = 2909;
  return {raw(object.number) + far_apart * (object.rewrites - rewrites_ago),
          profile.has(TENURE_UNIFORM_PAYLOADS)};
}

void write_payload(std::span<std::byte> payload, Pattern pattern);
std::byte payload_byte(Pattern pattern, std::size_t offset);

std::optional<std::size_t> first_wrong_byte(std::span<const std::byte> payload, Pattern pattern);
// Looks at a few kilobytes only.
bool has_right_ends(std::span<const std::byte> payload, Pattern pattern);
// Writes the payload as far as it is zero, and returns where it is not.
std::optional<std::size_t> write_over_zeros(std::span<std::byte> payload, Pattern pattern);
std::optional<std::size_t> first_nonzero_byte(std::span<const std::byte> payload);

}  // namespace tenure

// What an object is made of, and where it can be.
#pragma once

#include <array>
#include <cstdint>
#include <string_view>

#include "tenure/scenario/settings.hpp"

namespace tenure {

// In the order of a log's `objects`.
enum class Space : std::uint8_t { eden, from, to, old };
constexpr std::array all_spaces{Space::eden, Space::from, Space::to, Space::old};

template <class T>
struct BySpace {
  std::array<T, all_spaces.size()> values{};

  constexpr T& operator[](Space space) { return values[static_cast<std::size_t>(space)]; }
  constexpr const T& operator[](Space space) const {
    return values[static_cast<std::size_t>(space)];
  }
  bool operator==(const BySpace&) const = default;
};

constexpr std::string_view name_of(Space space) {
  return BySpace<std::string_view>{{"eden", "from", "to", "old"}}[space];
}
constexpr std::string_view title_of(Space space) {
  return BySpace<std::string_view>{{"Eden", "from-space", "to-space", "old"}}[space];
}

enum class Kind : std::uint8_t { byte_array, ref_array, instance };

struct Shape {
  Kind kind = Kind::byte_array;
  std::uint32_t refs = 0;
  std::uint32_t bytes = 0;

  bool operator==(const Shape&) const = default;
};

// Which part of an object's weak entries holds nothing.
enum class Weakness : std::uint8_t { none, values, keys, both };
inline constexpr std::array all_weaknesses{Weakness::values, Weakness::keys, Weakness::both};

constexpr std::string_view name_of(Weakness weakness) {
  return std::array<std::string_view, 4>{"none", "values", "keys",
                                         "both"}[static_cast<std::size_t>(weakness)];
}
constexpr bool has_keys(Weakness weakness) { return weakness >= Weakness::keys; }

// How a collector lays out its objects. The defaults are HotSpot's.
struct Layout {
  Bytes instance_header = 12;
  Bytes array_header = 16;
  Bytes reference = 4;
  Bytes alignment = 8;  // a power of two

  [[nodiscard]] Bytes header_of(Kind kind) const {
    return kind == Kind::instance ? instance_header : array_header;
  }
  [[nodiscard]] Bytes size_of(Shape shape) const {
    const Bytes content = header_of(shape.kind) + shape.refs * reference + shape.bytes;
    return (content + alignment - 1) & ~(alignment - 1);
  }
};

}  // namespace tenure

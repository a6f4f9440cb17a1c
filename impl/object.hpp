// How an object lies in memory. Sizes are rounded up to a word.
//
//   instance  | mark: 8 | class: 4 | references: 4 each | payload |
//   array     | mark: 8 | class: 4 | length: 4 | elements |
#pragma once

#include <cstddef>
#include <cstdint>

#include "tenure/impl/error.hpp"
#include "tenure/impl/mark_word.hpp"

namespace tenure::impl {

// A place in the heap, as words from its base. Unlike a Ref it need not start an object.
using Position = std::size_t;
inline Position position_of(Ref object) { return static_cast<Position>(object); }
inline Ref ref_at(Position position) { return static_cast<Ref>(position); }

constexpr std::size_t word_bytes = 8;
constexpr std::size_t instance_header_bytes = 12;
constexpr std::size_t array_header_bytes = 16;
constexpr std::size_t words_for(std::size_t bytes) { return (bytes + word_bytes - 1) / word_bytes; }

// The class word. It spells out the layout, so the collector never follows a pointer to learn it.
class Class {
 public:
  static constexpr std::uint32_t max_fields = 0xFFFF;  // references plus payload bytes

  static constexpr Class instance(std::uint32_t refs, std::uint32_t bytes) {
    if (refs > max_fields || bytes > max_fields - refs) {
      throw Error("an instance has at most 65535 references and payload bytes together");
    }
    return Class(refs << 16 | bytes);
  }
  static constexpr Class byte_array() { return Class(0xFFFF'FFFF); }
  static constexpr Class ref_array() { return Class(0xFFFF'FFFE); }
  // Dead space that keeps a space walkable. Its length counts words, header included.
  static constexpr Class filler() { return Class(0xFFFF'FFFD); }

  constexpr bool is_instance() const { return bits_ < filler().bits_; }
  constexpr std::uint32_t refs() const { return bits_ >> 16; }
  constexpr std::uint32_t payload_bytes() const { return bits_ & 0xFFFF; }
  constexpr std::size_t payload_offset_bytes() const {
    return is_instance() ? instance_header_bytes + refs() * sizeof(Ref) : array_header_bytes;
  }
  constexpr std::size_t instance_words() const {
    return words_for(instance_header_bytes + refs() * sizeof(Ref) + payload_bytes());
  }

  bool operator==(const Class&) const = default;

 private:
  explicit constexpr Class(std::uint32_t bits) : bits_(bits) {}

  std::uint32_t bits_;
};

constexpr std::size_t array_words(std::size_t length, std::size_t element_bytes) {
  return words_for(array_header_bytes + length * element_bytes);
}

// Adjacent references: an object's, or a host's roots.
struct Slots {
  Ref* first;
  Ref* last;  // one past the end

  Ref* begin() const { return first; }
  Ref* end() const { return last; }
  Slots within(Slots bounds) const {
    Ref* const from = first > bounds.first ? first : bounds.first;
    Ref* const to = last < bounds.last ? last : bounds.last;
    return {from, to > from ? to : from};
  }
};

struct Object {
  MarkWord mark;
  Class type;

  std::byte* bytes() { return reinterpret_cast<std::byte*>(this); }
  Ref* fields() { return reinterpret_cast<Ref*>(bytes() + instance_header_bytes); }
  Ref* elements() { return reinterpret_cast<Ref*>(bytes() + array_header_bytes); }
  std::uint32_t& length() {
    return *reinterpret_cast<std::uint32_t*>(bytes() + instance_header_bytes);
  }

  bool is_filler() const { return type == Class::filler(); }

  std::size_t size_words() {
    if (type.is_instance()) return type.instance_words();
    if (is_filler()) return length();
    return array_words(length(), type == Class::ref_array() ? sizeof(Ref) : 1);
  }

  Slots slots() {
    if (type.is_instance()) return {fields(), fields() + type.refs()};
    return {elements(), elements() + (type == Class::ref_array() ? length() : 0)};
  }

  void become_filler(std::size_t words) {
    mark = MarkWord();
    type = Class::filler();
    length() = static_cast<std::uint32_t>(words);
  }
};

}  // namespace tenure::impl

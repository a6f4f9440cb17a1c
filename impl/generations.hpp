// The heap's memory: four bump spaces, each starting on a card, and the collectors' tables.
//
//   | null | old | eden | survivor | survivor | tables |
//
// Old comes first so that one comparison tells a young reference from both an old one and null.
//
// Between collections, a young object may refer to any object. An old one may too, but its
// references to young objects lie on dirty cards. Each space is objects and fillers from its floor
// to its top, with no gaps.
#pragma once

#include <cstddef>
#include <cstdint>

#include "tenure/impl/card_table.hpp"
#include "tenure/impl/config.hpp"
#include "tenure/impl/live_map.hpp"
#include "tenure/impl/object.hpp"
#include "tenure/impl/poison.hpp"

namespace tenure::impl {

struct Space {
  Position bottom;
  Position floor;  // the first object: above `bottom` by old's resident bytes
  Position top;
  Position end;

  bool empty() const { return top == floor; }
  bool holds(Position word) const { return floor <= word && word < top; }
  bool fits(std::size_t words) const { return words <= free_words(); }
  std::size_t free_words() const { return end - top; }
  std::size_t used_words() const { return top - bottom; }
  std::size_t capacity_words() const { return end - bottom; }
};

struct Generations {
  static std::size_t memory_bytes(const Config& config);

  Generations(const Config& config, std::byte* memory);
  ~Generations();
  Generations(const Generations&) = delete;
  Generations& operator=(const Generations&) = delete;

  std::byte* address(Position word) const { return base + word * word_bytes; }
  Object& at(Position start) const { return *reinterpret_cast<Object*>(address(start)); }
  Object& at(Ref object) const { return at(position_of(object)); }
  Slots slots_between(Position start, Position end) const {
    return {reinterpret_cast<Ref*>(address(start)), reinterpret_cast<Ref*>(address(end))};
  }
  bool is_young(Ref object) const { return position_of(object) >= eden.bottom; }

  // Takes words that fit from the top of a space.
  Position bump(Space& space, std::size_t words) const {
    const Position start = space.top;
    space.top += words;
    unpoison(address(start), words * word_bytes);
    return start;
  }
  Position bump_old(std::size_t words) {
    cards.note_object(old.top, words);
    return bump(old, words);
  }
  void free_above(Space& space, Position top) const {
    if (top < space.top) poison(address(top), (space.top - top) * word_bytes);
    space.top = top;
  }
  void swap_survivors() {
    const Space was_from = from;
    from = to;
    to = was_from;
  }

  std::byte* base;
  Space eden, from, to, old;
  CardTable cards;

  // These mean nothing between collections.
  LiveMap live;
  std::uint32_t* card_notes;  // one number for each card of the heap: see full.hpp
  Slots work_room;
};

}  // namespace tenure::impl

// Many objects, each of which is reached in one way only, so that the loss of any shows. They
// overflow mark stacks, and tables of hashes, locks and roots.
#pragma once

#include <functional>

#include "tenure/properties/generator/moves.hpp"

namespace tenure::generator {

// Three of the common variables, which the work on a crowd uses and then leaves null.
constexpr Variable item{0};
constexpr Variable node{1};
constexpr Variable helper{2};
constexpr std::uint32_t working_variables = 3;

constexpr Bytes tiny_length = 24;

// How each object of a crowd is made.
struct Member {
  std::optional<Shape> shape;  // without one, its place stays null
  std::optional<Shape> child;
  Shape garbage{};  // between it and the next, to leave holes
  std::uint64_t garbage_count = 0;
  std::vector<Op> touches;  // hashes and locks, in their order
  std::uint64_t depth = 1;  // each lock or unlock among them is that many
  bool shared = false;      // one object is in all the places
};

// Where a member is: in a variable, or in a reference of that variable's object.
struct Place {
  Variable variable;
  std::optional<std::uint32_t> index;
  std::uint32_t stride = 0;
};

struct Crowd {
  enum Form : std::uint8_t { list, table, roots };
  Form form = list;
  std::uint32_t link = 0;  // of a list's node: the reference to the next. The other has the member.
  bool sparse = false;     // a table is far longer than its count
  Variable root{};         // of roots, the first
  Member member{};
  std::uint64_t count = 0;
  Place first{};        // of a table, with the distance to the next
  Word kind = no_word;  // of roots

  [[nodiscard]] bool is_sparse() const { return form == table && first.stride > 1; }
};

// Some of a crowd's places, in its order.
struct Range {
  std::uint64_t count;
  std::uint64_t stride = 1;
  std::uint64_t first = 0;
};

Shape any_shape(Builder& b, Bytes longest);
Member any_member(Builder& b, Bytes longest);
// Into `item`.
void make(Builder& b, const Member& member);

// Empties the crowd, and returns how many of these members it can then take.
std::uint64_t prepare(Builder& b, Crowd& crowd, std::uint64_t count);
void grow(Builder& b, Crowd& crowd, std::uint64_t more);
// How many members will fit the heap and take about this much work. It makes one to find out.
std::uint64_t affordable(Builder& b, const Crowd& crowd, Work work);
void build(Builder& b, Crowd& crowd, std::uint64_t count);
void disband(Builder& b, Crowd& crowd);

// Returns how many places it came to.
std::uint64_t visit(Builder& b, const Crowd& crowd, Range range,
                    const std::function<void(Place)>& action);
// Moves `node` along a list.
void walk_on(Builder& b, const Crowd& list, std::uint64_t nodes);
// Puts `item` at the head of a list.
void push(Builder& b, Variable list, std::uint32_t link, Variable cell = node);
void get(Builder& b, Place place, Variable target = item);
void put(Builder& b, Place place, Variable value);

}  // namespace tenure::generator

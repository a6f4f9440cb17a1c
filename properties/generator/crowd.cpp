#include "tenure/properties/generator/crowd.hpp"

#include <algorithm>

namespace tenure::generator {
namespace {

void clear_working_variables(Builder& b) {
  for (const Variable each : {item, node, helper}) {
    if (b.graph().value(each) != null_object) b.assign(each);
  }
}

Variable nth_root(const Crowd& roots, std::uint64_t nth) {
  return static_cast<Variable>(raw(roots.root) + nth);
}

}  // namespace

// References cost far more to check than bytes do, so most long objects have few.
Shape any_shape(Builder& b, Bytes longest) {
  const Bytes length =
      telling_length(b.dice.pick({Bytes{0}, longest / 4}), longest, b.plan, b.dice);
  const bool is_array = b.dice.one_in(length <= 256 ? 2 : 4);
  const Kind kind = is_array ? Kind::ref_array : b.dice.pick({Kind::instance, Kind::byte_array});
  return shape_of_length(kind, length, b.profile, b.dice);
}

Member any_member(Builder& b, Bytes longest) {
  using enum Op;
  const bool is_tiny = longest <= tiny_length;
  Shape shape = any_shape(b, longest);
  if (is_tiny && shape.refs == 0) shape = {Kind::ref_array, 1, 0};
  Member member{.shape = shape,
                .touches = b.dice.pick<std::vector<Op>>({{},
                                                         {hash},
                                                         {lock},
                                                         {hash, lock},
                                                         {hash, lock},
                                                         {lock, hash, lock},
                                                         {lock, lock, hash, unlock},
                                                         {hash, lock, unlock}})};
  // A lock that is a root would keep its object in a variable.
  if (b.profile.has(TENURE_LOCKS_ARE_ROOTS) && std::erase(member.touches, lock) != 0)
    member.touches = {lock, hash, unlock};
  std::erase_if(member.touches, [&](Op op) { return !b.habits.uses(form_of(op)); });
  if (member.touches.size() > 1 && b.dice.one_in(6))
    member.depth = telling_count(b.dice.scaled(2, std::min<Work>(b.work_left() / 8, 320)), b.dice);
  if (shape.refs != 0) member.child = any_shape(b, tiny_length);
  if (b.dice.one_in(is_tiny ? 8 : 3)) {
    member.garbage = b.dice.one_in(3) ? any_shape(b, longest) : shape;
    member.garbage_count = b.dice.scaled(1, 32);
  }
  return member;
}

void make(Builder& b, const Member& member) {
  if (!member.shape) return;
  b.allocate(item, *member.shape);
  if (member.child) {
    b.allocate(helper, *member.child);
    b.store(item, member.shape->refs - 1, helper);
  }
  for (const Op op : member.touches)
    b.repeat(op == Op::hash ? 1 : member.depth, {.op = op, .source = item});
  b.repeat(member.garbage_count, {.shape = member.garbage});
}

std::uint64_t prepare(Builder& b, Crowd& crowd, std::uint64_t count) {
  disband(b, crowd);
  if (crowd.form == Crowd::list) return count;
  if (crowd.form == Crowd::roots) return std::min(count, b.claims_left());
  Bytes length = count;
  if (crowd.sparse) {
    // Nulls are cheap.
    const Bytes most = word_bytes * std::min({2 * b.work_left(), b.capacities().old / 32, mib});
    length = telling_length(most / b.dice.pick({4, 4, 64}), most, b.plan, b.dice) / word_bytes;
    count = b.dice.scaled(2, std::min<std::uint64_t>(count, 4096));
  }
  b.allocate(crowd.root, {Kind::ref_array, static_cast<std::uint32_t>(length), 0});
  length = b.refs_in(crowd.root);
  count = std::min(count, length);
  if (count == 0) return 0;
  // The last member is at the far end.
  const Bytes stride = length / count;
  crowd.first = {crowd.root, static_cast<std::uint32_t>(length - 1 - (count - 1) * stride),
                 static_cast<std::uint32_t>(stride)};
  return count;
}

void grow(Builder& b, Crowd& crowd, std::uint64_t more) {
  const bool shared = crowd.member.shared;
  if (shared && crowd.count == 0) make(b, crowd.member);
  if (shared && crowd.count != 0) {
    const Place head{crowd.root, 1 - crowd.link};
    get(b, std::array{head, Place{crowd.root, crowd.first.index}, Place{crowd.root}}[crowd.form]);
  }
  if (crowd.form != Crowd::list) {
    crowd.count += visit(b, crowd, {more, 1, crowd.count}, [&](Place place) {
      if (!shared) make(b, crowd.member);
      if (crowd.kind == no_word ||
          !b.add({.op = Op::assign, .target = place.variable, .source = item, .word = crowd.kind}))
        put(b, place, item);
    });
    return;
  }
  crowd.count += b.repeat(more, [&] {
    if (!shared) make(b, crowd.member);
    push(b, crowd.root, crowd.link);
  });
  clear_working_variables(b);
}

std::uint64_t affordable(Builder& b, const Crowd& crowd, Work work) {
  const Member& member = crowd.member;
  const Work placing = crowd.form == Crowd::list ? 4 : 3;
  const Work each = placing + (member.shared ? 0 : b.cost_of([&] { make(b, member); }));
  clear_working_variables(b);
  // With what a runtime may add to a member and its child.
  const Bytes size = member.shape ? length_of(*member.shape) + 128 : 64;
  return std::max<std::uint64_t>(std::min(work / each, b.capacities().old / size), 1);
}

void build(Builder& b, Crowd& crowd, std::uint64_t count) {
  grow(b, crowd, prepare(b, crowd, count));
}

void disband(Builder& b, Crowd& crowd) {
  if (crowd.form != Crowd::roots) b.assign(crowd.root);
  for (; crowd.form == Crowd::roots && crowd.count > 0; --crowd.count)
    b.assign(nth_root(crowd, crowd.count - 1));
  crowd.count = 0;
}

std::uint64_t visit(Builder& b, const Crowd& crowd, Range range,
                    const std::function<void(Place)>& action) {
  std::uint64_t visited = 0;
  if (range.count == 0) return visited;
  if (crowd.form == Crowd::list) {
    b.assign(node, crowd.root);
    walk_on(b, crowd, range.first);
    visited = b.repeat(range.count, [&] {
      action({node, 1 - crowd.link});
      if (range.count > 1) walk_on(b, crowd, range.stride);
    });
  } else if (crowd.form == Crowd::table) {
    const std::uint64_t gap = crowd.first.stride;
    const Place place{crowd.root,
                      static_cast<std::uint32_t>(crowd.first.index.value_or(0) + range.first * gap),
                      static_cast<std::uint32_t>(range.count > 1 ? range.stride * gap : 0)};
    visited = b.repeat(range.count, [&] { action(place); });
  } else {
    for (; visited < range.count && (visited == 0 || b.work_left() != 0); ++visited)
      action({nth_root(crowd, range.first + visited * range.stride)});
  }
  clear_working_variables(b);
  return visited;
}

void walk_on(Builder& b, const Crowd& list, std::uint64_t nodes) {
  b.repeat(nodes, {.op = Op::load, .target = node, .source = node, .source_index = list.link});
}

void push(Builder& b, Variable list, std::uint32_t link, Variable cell) {
  b.allocate(cell, {Kind::ref_array, 2, 0});
  b.store(cell, link, list);
  if (b.graph().value(item) != null_object) b.store(cell, 1 - link, item);
  b.assign(list, cell);
}

void get(Builder& b, Place place, Variable target) {
  if (!place.index) return b.assign(target, place.variable);
  b.add({.op = Op::load,
         .target = target,
         .source = place.variable,
         .source_index = *place.index,
         .stride = place.stride});
}

void put(Builder& b, Place place, Variable value) {
  if (!place.index) return b.assign(place.variable, value);
  b.add({.op = Op::store,
         .target = place.variable,
         .source = value,
         .target_index = *place.index,
         .stride = place.stride});
}

// A crowd that is small enough for a short case. The one before may hang from it, so that the graph
// is wide at several depths.
void gather_crowd(Builder& b) {
  if (b.in_use() <= working_variables) return new_object(b);
  for (std::uint32_t level = 0, depth = b.dice.pick({1, 1, 2, 3}); level < depth; ++level) {
    const Variable root{working_variables + b.dice.below(b.in_use() - working_variables)};
    const Variable previous = b.table;
    if (root == previous) continue;
    Crowd crowd{b.dice.pick({Crowd::list, Crowd::table, Crowd::table}), b.dice.below(2U)};
    crowd.root = root;
    crowd.member = any_member(b, tiny_length);
    crowd.member.depth = 1;
    if (!b.dice.one_in(4)) crowd.member = {crowd.member.shape, crowd.member.child};
    if (b.dice.one_in(6)) crowd.member = {small_shape(b)};
    if (crowd.form == Crowd::list && b.dice.one_in(2)) crowd.member = {};
    // A runtime's container changes its form as it grows, whatever the size of the heap.
    const Bytes least = b.habits.uses(Capability::ways) ? 72 : 8;
    const Bytes most = std::clamp<Bytes>(b.capacities().eden / 32, least, 1200);
    const std::uint64_t count = prepare(b, crowd, b.dice.scaled(8, most));
    const bool shifts = crowd.form == Crowd::table && b.dice.one_in(2);
    if (!shifts) grow(b, crowd, count);
    b.repeat(shifts ? count : 0, [&] {
      make(b, crowd.member);
      shift_in(b, root, item);
    });
    if (previous != no_variable && (level > 0 || b.dice.one_in(2))) {
      play(b, {.op = Op::store, .target = root, .source = previous});
      b.assign(previous);
    }
    b.table = root;
  }
  if (b.dice.one_in(2)) pause_somehow(b);
}

}  // namespace tenure::generator

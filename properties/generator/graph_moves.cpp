// Moves that shape the object graph: sharing, cycles, and references from old to young.
#include <algorithm>
#include <array>

#include "tenure/properties/generator/author.hpp"

namespace tenure {

void Author::new_object() { allocate(any_target(), small_shape()); }

void Author::new_garbage() { allocate(no_variable, small_shape()); }

// An array that spans cards, and now and then dozens of them.
void Author::new_table() {
  const Bytes most =
      std::min<Bytes>(machine_.config().capacities.old / 16, dice_.one_in(16) ? 20'000 : 400);
  allocate(any_target(), {Kind::ref_array, static_cast<std::uint32_t>(dice_.scaled(32, most)), 0});
}

void Author::store() {
  const Variable holder = any_holder();
  if (holder == no_variable) return new_object();
  add({.op = Op::store,
       .target = holder,
       .source = dice_.one_in(6) ? no_variable : any_source(),
       .target_index = index_in(holder)});
}

// Often the object is then reached through that one reference alone.
void Author::store_new_object() {
  const Variable holder = any_holder();
  const Variable young = any_target();
  if (holder == no_variable || holder == young) return new_object();
  allocate(young, small_shape());
  add({.op = Op::store, .target = holder, .source = young, .target_index = index_in(holder)});
  if (!dice_.one_in(3)) add({.op = Op::assign, .target = young});
}

void Author::load() {
  const Variable holder = any_holder();
  if (holder == no_variable) return;
  const std::vector<ObjectId>& refs = object_in(holder).refs;
  std::uint32_t index = index_in(holder);
  while (index < refs.size() && refs[index] == null_object) ++index;
  add({.op = Op::load, .target = any_target(), .source = holder, .source_index = index});
}

void Author::alias() { add({.op = Op::assign, .target = any_target(), .source = any_source()}); }

void Author::drop() {
  if (mentioned_ == 0) return;
  const Variable variable = std::max(dice_.below(mentioned_), dice_.below(mentioned_));
  add({.op = Op::assign, .target = variable});
}

void Author::copy() {
  const auto is_array = [](const Object& object) {
    return object.shape.kind == Kind::ref_array && object.shape.refs != 0;
  };
  const Variable source = any_variable(is_array);
  if (source == no_variable) return new_table();
  const Variable target = any_variable(is_array);
  const std::vector<ObjectId>& refs = object_in(source).refs;
  const std::uint32_t source_length = object_in(source).shape.refs;
  const std::uint32_t target_length = object_in(target).shape.refs;
  const auto count =
      static_cast<std::uint32_t>(dice_.scaled(0, std::min({source_length, target_length, 300U})));

  // A reference that is not null comes first, last or anywhere in the range.
  std::uint32_t anchor = index_in(source);
  while (anchor + 1 < refs.size() && refs[anchor] == null_object) ++anchor;
  const std::uint32_t lead = dice_.pick({0U, std::max(count, 1U) - 1, dice_.below(count)});
  const auto start = [&](std::uint32_t at, std::uint32_t length) {
    return std::min(at - std::min(at, lead), length - count);
  };
  add({.op = Op::copy,
       .target = target,
       .source = source,
       .target_index = start(index_in(target), target_length),
       .source_index = start(anchor, source_length),
       .amount = count});
}

void Author::hash() {
  if (mentioned_ != 0) add({.op = Op::hash, .source = dice_.below(mentioned_)});
}

void Author::lock() {
  if (mentioned_ != 0) add({.op = Op::lock, .source = dice_.below(mentioned_)});
}

void Author::unlock() {
  const Variable locked = any_variable([](const Object& object) { return object.locks > 0; });
  if (locked != no_variable) add({.op = Op::unlock, .source = locked});
}

// Deep graphs fill mark stacks and queues.
void Author::build_list() {
  const Variable head = any_target();
  allocate(head, small_shape());
  const Variable node = any_target();
  if (node == head) return;
  Shape shape = small_shape();
  shape = {shape.kind == Kind::instance ? Kind::instance : Kind::ref_array, 1 + shape.refs % 3,
           shape.kind == Kind::instance ? shape.bytes % 16 : 0};
  std::vector<Statement> body{
      {.op = Op::allocate, .target = node, .shape = shape},
      {.op = Op::store, .target = node, .source = head, .target_index = dice_.below(shape.refs)},
      {.op = Op::assign, .target = head, .source = node}};
  if (dice_.one_in(4)) body.push_back({.op = Op::hash, .source = head});
  if (dice_.one_in(4)) body.push_back({.op = Op::allocate, .shape = small_shape()});
  const Bytes most = std::min<Bytes>(machine_.config().capacities.eden / 32, 2000);
  add_loop(dice_.scaled(2, most), body);
}

// Wide graphs do too: each round shifts the table up and puts a new object at its start.
void Author::fill_table() {
  const Bytes most = std::min<Bytes>(machine_.config().capacities.eden / 32, 1200);
  const auto length = static_cast<std::uint32_t>(dice_.scaled(4, most));
  const Variable table = any_target();
  allocate(table, {Kind::ref_array, length, 0});
  const Variable item = any_target();
  if (item == table) return;
  std::vector<Statement> body{
      {.op = Op::allocate, .target = item, .shape = {Kind::ref_array, dice_.below(3U), 0}},
      {.op = Op::copy, .target = table, .source = table, .target_index = 1, .amount = length - 1},
      {.op = Op::store, .target = table, .source = item}};
  if (const Variable leaf = dice_.below(mentioned_); leaf != table && leaf != item) {
    body.push_back({.op = Op::allocate, .target = leaf, .shape = {Kind::byte_array, 0, 1}});
    body.push_back({.op = Op::store, .target = item, .source = leaf});
  }
  add_loop(dice_.between(length / 2, length), body);
}

void Author::churn() {
  const Shape table{Kind::ref_array, static_cast<std::uint32_t>(dice_.between(2, 8)), 0};
  const Shape item = dice_.one_in(2) ? Shape{Kind::byte_array, 0, 2000 + dice_.below(2000U)}
                                     : Shape{Kind::ref_array, 200 + dice_.below(50U), 0};
  allocate(0, table);
  std::vector<Statement> body{
      {.op = Op::allocate, .target = 1, .shape = item},
      {.op = Op::copy, .target = 0, .source = 0, .target_index = 1, .amount = table.refs - 1},
      {.op = Op::store, .target = 0, .source = 1},
      {.op = Op::store, .target = 1, .source = 1}};
  const Bytes total = machine_.config().capacities.total() + 8 * mib;
  add_loop(total / profile_.layout.size_of(item), body);
  full_collection();
}

}  // namespace tenure

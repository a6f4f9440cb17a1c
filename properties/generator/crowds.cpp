// Many objects at once. They overflow mark stacks and tables of hashes, locks and roots.
#include <algorithm>

#include "tenure/properties/generator/sizes.hpp"
#include "tenure/properties/generator/workload.hpp"

namespace tenure {

// A marker that goes down the link first stacks all the items, so the link is tried on both sides.
void Workload::list_linked_first() {
  live_through({.form = Crowd::list, .root = first_crowd, .link = 0}, tiny_length);
}
void Workload::list_linked_last() {
  live_through({.form = Crowd::list, .root = first_crowd, .link = 1}, tiny_length);
}
void Workload::wide_table() { live_through({Crowd::table, first_crowd}, tiny_length); }
void Workload::many_roots() { live_through({Crowd::roots, first_root}, tiny_length); }

void Workload::bulk() {
  const Bytes longest = std::min(author_.capacities().old / 32, 256 * kib);
  live_through({dice_.pick({Crowd::list, Crowd::table}), first_crowd, 0, dice_.below(2U)},
               dice_.scaled(128, longest));
}

void Workload::live_through(Crowd crowd, Bytes longest) {
  const bool is_tiny = longest == tiny_length;
  // What could be allocated at the start can be again once the crowd has gone, whatever holes it
  // left.
  const Bytes roomy = std::min(author_.capacities().old / 8, 4 * budget_);
  const Shape large{.bytes = static_cast<std::uint32_t>(roomy)};
  const bool ends_empty = dice_.one_in(2);
  if (ends_empty) allocate(no_variable, large);
  Recipe recipe = draw_recipe(longest);
  if (is_tiny && !dice_.one_in(4)) recipe.garbage.reset();
  if (crowd.form == Crowd::roots) recipe.depth = 1;  // their count is settled
  const std::uint64_t most = std::min(budget_ / 24, affordable(recipe, budget_ * 2 / 3));
  build(crowd, recipe, crowd.form == Crowd::roots ? roots_ : telling_count(most, dice_),
        dice_.one_in(3) ? 0 : dice_.scaled(2, 16));
  promote();
  // The crowd has had most of the budget, and is worth nothing until something happens to it.
  budget_ = std::max(budget_, author_.work() + budget_ / 3);
  author_.work_limit = budget_ + budget_ / 4;
  if (crowd.form != Crowd::roots) author_.hang_by_a_thread(crowd.root);
  if (!dice_.one_in(4)) flee(crowd);
  if (crowd.depth > 1) touch(crowd);
  if (is_tiny) {
    renew(crowd);
  } else {
    if (dice_.one_in(2)) renew(crowd, true);
    (this->*dice_.pick({&Workload::thin, &Workload::thin, &Workload::cut}))(crowd);
  }

  Crowd other{dice_.pick({Crowd::list, Crowd::table}), second_crowd, 0, dice_.below(2U)};
  for (int turns = 0; turns < 12 && work_left() != 0; ++turns) {
    if (dice_.one_in(3)) {
      if (!dice_.one_in(3)) recipe = draw_recipe(dice_.scaled(tiny_length, 4 * longest));
      build(other, recipe, dice_.between(1, affordable(recipe, work_left() / 2)));
      collect_somehow();
    } else if (dice_.one_in(8)) {
      improvise(32);
      collect_somehow();
    } else {
      const auto fate =
          dice_.pick({&Workload::renew, &Workload::renew, &Workload::touch, &Workload::thin,
                      &Workload::thin, &Workload::cut, &Workload::move_house});
      (this->*fate)(other.count != 0 && dice_.one_in(3) ? other : crowd);
    }
  }
  reuse_old(recipe);
  if (dice_.one_in(6)) squeeze();
  if (!ends_empty) return;
  drop_all();
  collect(Op::gc_full);
  for (int count = 0; count < 2; ++count) allocate(spare, large);
}

// The same objects are made and dropped again and again, so the heap should stop growing. Or one
// small object of each round stays, which should not hold on to all the memory around it. Or each
// round stores into all of an old table, and whatever the barrier took for that should come back.
void Workload::steady_cycle() {
  const bool fills_table = dice_.one_in(4);
  const std::uint64_t rounds = fills_table ? 128 : std::min(budget_ / 64, dice_.scaled(256, 4096));
  const std::uint64_t work = budget_ / rounds;
  const Bytes longest = std::min(work * 64, author_.capacities().old / 8);
  Recipe recipe = draw_recipe(dice_.pick({Bytes{64}, dice_.scaled(64, longest), longest}));
  const std::uint64_t most = std::min(
      affordable(recipe, work / 2), author_.capacities().old / 8 / (length_of(recipe.shape) + 64));
  const bool keeps_one = !fills_table && dice_.one_in(2);
  const auto stores = static_cast<std::uint32_t>(fills_table ? work : 0);
  if (fills_table) allocate(kept, {Kind::ref_array, stores, 0});
  author_.work_limit = std::max(author_.work_limit, 512 * rounds);
  author_.repeat(rounds, [&] {
    const Bytes largest = std::min(std::max(work * 256, 32 * kib), author_.capacities().old / 4);
    if (!dice_.one_in(3)) allocate(second_crowd, large_shape(largest));
    Crowd crowd{Crowd::list, first_crowd};
    build(crowd, recipe, stores != 0 ? 1 : dice_.between(1, most));
    author_.repeat(stores, [&] { put({kept, 0, 1}, item_); });
    if (!fills_table && plan_.profile.has(TENURE_RECLAIMS) && dice_.one_in(2)) assortment(work);
    // They die young, or old by either way.
    if (!dice_.one_in(3)) collect(dice_.pick({Op::gc_minor, Op::gc_full}));
    if (!fills_table && plan_.profile.can(Capability::minor_on_request) && dice_.one_in(4))
      author_.repeat(dice_.pick({2, 16}), [&] { collect(Op::gc_minor); });
    if (keeps_one) {
      allocate(node, {Kind::ref_array, 2, 0});
      put({node, 0}, kept);
      if (length_of(recipe.shape) <= 256) put({node, 1}, item_);
      assign(kept, node);
    }
    for (const Variable each : {first_crowd, second_crowd, node, spare, item_}) assign(each);
    collect(Op::gc_full);
  });
}

// Each kind of object, and each thing that is done to one, may take memory of its own.
void Workload::assortment(std::uint64_t work) {
  const Bytes longest = std::min(author_.capacities().old / 32, 16 * kib);
  for (const Kind kind : {Kind::byte_array, Kind::ref_array, Kind::instance, Kind::instance}) {
    const Bytes length = telling_length(longest / 4, longest, plan_, dice_);
    allocate(item_, shape_of_length(kind, length, plan_.profile, dice_));
  }
  author_.work_limit += budget_;
  author_.repeat_within(work, [&] {
    author_.make_each_light_move();
    improvise(16);
  });
}

Workload::Recipe Workload::draw_recipe(Bytes longest) {
  using enum Op;
  Recipe recipe{.shape = any_shape(longest),
                .touches = dice_.pick<std::vector<Op>>({{},
                                                        {hash},
                                                        {lock},
                                                        {hash, lock},
                                                        {hash, lock},
                                                        {lock, hash, lock},
                                                        {lock, lock, hash, unlock},
                                                        {hash, lock, unlock}})};
  // A lock that is a root would keep its object in a variable.
  if (plan_.profile.has(TENURE_LOCKS_ARE_ROOTS) && std::erase(recipe.touches, lock) != 0) {
    recipe.touches = {lock, hash, unlock};
  }
  if (recipe.touches.size() > 1 && dice_.one_in(4))
    recipe.depth = telling_count(dice_.scaled(2, 320), dice_);
  if (longest == tiny_length && recipe.shape.refs == 0) recipe.shape = {Kind::ref_array, 1, 0};
  if (recipe.shape.refs != 0) recipe.child = any_shape(tiny_length);
  if (dice_.one_in(2)) {
    recipe.garbage = dice_.one_in(3) ? any_shape(longest) : recipe.shape;
    recipe.garbage_count = dice_.scaled(1, 32);
  }
  return recipe;
}

void Workload::make(const Recipe& recipe) {
  allocate(item_, recipe.shape);
  if (recipe.child) {
    allocate(spare, *recipe.child);
    put({item_, recipe.shape.refs - 1}, spare);
  }
  for (const Op op : recipe.touches) {
    author_.repeat(op == Op::hash ? 1 : recipe.depth,
                   [&] { author_.add({.op = op, .source = item_}); });
  }
  if (recipe.garbage) {
    author_.repeat(recipe.garbage_count, [&] { allocate(no_variable, *recipe.garbage); });
  }
}

// How many can be made and put in their places for this much work, and will fit the heap.
std::uint64_t Workload::affordable(const Recipe& recipe, std::uint64_t work) const {
  std::uint64_t each =
      7 + recipe.touches.size() * recipe.depth + work_of(Statement{.shape = recipe.shape});
  if (recipe.garbage) each += recipe.garbage_count * work_of(Statement{.shape = *recipe.garbage});
  const Bytes room = author_.capacities().old / (length_of(recipe.shape) + 80);
  return std::max<std::uint64_t>(std::min(work / each, room), 1);
}

// Strangers are a few of any size among the others, which are then met in whatever state those put
// the collector in.
void Workload::build(Crowd& crowd, const Recipe& recipe, std::uint64_t count,
                     std::uint64_t strangers) {
  if (crowd.form == Crowd::table) count = std::min(count, plan_.longest_object / word_bytes);
  strangers = std::min(strangers, count / 4);
  const auto make_stranger = [&] {
    const Bytes most = std::min({256 * kib, budget_, author_.capacities().old / 128});
    Recipe stranger = draw_recipe(tiny_length);
    stranger.shape = shape_of_length(dice_.pick({Kind::ref_array, Kind::ref_array, Kind::instance}),
                                     telling_length(most / 32 + word_bytes, most, plan_, dice_),
                                     plan_.profile, dice_);
    make(stranger);
  };
  crowd.count = count;
  crowd.depth = recipe.depth;
  if (crowd.form == Crowd::list) {
    const auto push = [&] {
      allocate(node, {Kind::ref_array, 2, 0});
      put({node, crowd.link}, crowd.root);
      put({node, 1 - crowd.link}, item_);
      assign(crowd.root, node);
    };
    const auto push_many = [&](std::uint64_t many) {
      return author_.repeat(many, [&] {
        make(recipe);
        push();
      });
    };
    assign(crowd.root);
    std::uint64_t group = 0;
    const std::uint64_t groups = author_.repeat(strangers, [&] {
      group = push_many(count / strangers - 1) + 1;
      make_stranger();
      push();
    });
    crowd.count = groups * group + push_many(strangers == 0 ? count : count % strangers);
    return;
  }
  if (crowd.form == Crowd::table) {
    allocate(crowd.root, {Kind::ref_array, static_cast<std::uint32_t>(count), 0});
  }
  const auto fill = [&](Range range, const std::function<void()>& make_one) {
    visit(crowd, range, [&](Place place) {
      make_one();
      put(place, item_);
    });
  };
  fill({count}, [&] { make(recipe); });
  const std::uint64_t gap = count / std::max<std::uint64_t>(strangers, 1);
  if (strangers != 0) fill({strangers, gap, gap - 1}, make_stranger);
}

void Workload::visit(const Crowd& crowd, Range range, const Action& action) {
  if (crowd.form == Crowd::list) {
    assign(node, crowd.root);
    walk_on(crowd, range.first);
    author_.repeat(range.count, [&] {
      action({node, 1 - crowd.link});
      walk_on(crowd, range.stride);
    });
  } else if (crowd.form == Crowd::table) {
    const Place place{crowd.root, static_cast<std::uint32_t>(range.first),
                      static_cast<std::uint32_t>(range.count > 1 ? range.stride : 0)};
    author_.repeat(range.count, [&] { action(place); });
  } else {
    for (std::uint64_t i = 0; i < range.count && author_.work() < author_.work_limit; ++i) {
      action({static_cast<Variable>(raw(crowd.root) + range.first + i * range.stride)});
    }
  }
  for (const Variable each : {node, spare, item_}) assign(each);
}

void Workload::walk_on(const Crowd& list, std::uint64_t nodes) {
  author_.repeat(nodes, [&] {
    author_.add({.op = Op::load, .target = node, .source = node, .source_index = list.link});
  });
}

void Workload::get(Place place) {
  if (!place.index) return assign(item_, place.variable);
  author_.add({.op = Op::load,
               .target = item_,
               .source = place.variable,
               .source_index = *place.index,
               .stride = place.stride});
}

bool Workload::copy(Place from, Place to, std::uint64_t count) {
  return author_.add({.op = Op::copy,
                      .target = to.variable,
                      .source = from.variable,
                      .target_index = to.index.value_or(0),
                      .source_index = from.index.value_or(0),
                      .amount = count});
}

void Workload::put(Place place, Variable value) {
  if (!place.index) return assign(place.variable, value);
  author_.add({.op = Op::store,
               .target = place.variable,
               .source = value,
               .target_index = *place.index,
               .stride = place.stride});
}

}  // namespace tenure

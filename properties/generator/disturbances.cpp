// New members overflow remembered sets. Deaths leave the holes that free lists and evacuation work
// on, and let the heap shrink.
#include "tenure/properties/generator/disturbances.hpp"

#include <algorithm>

namespace tenure::generator {
namespace {

bool copy(Builder& b, Variable source, Variable target, std::uint32_t to, std::uint32_t count) {
  return b.add(
      {.op = Op::copy, .target = target, .source = source, .target_index = to, .amount = count});
}

void renew_crowd(Builder& b, Cast& cast) { renew(b, cast.crowd, cast.young); }

// One statement happens to each member, or to every few.
void touch(Builder& b, Cast& cast) {
  const Crowd& crowd = cast.crowd;
  const bool is_deep = crowd.member.depth > 1;
  const Op op = is_deep || b.dice.one_in(2)
                    ? b.dice.pick({Op::hash, Op::lock, Op::unlock, Op::unlock})
                    : any_light_op(b);
  const Form& form = form_of(b.habits.uses(form_of(op)) ? op : any_light_op(b));
  const std::uint64_t stride = b.dice.pick({1, 1, 2, 3});
  visit(b, crowd, {crowd.count / stride, stride}, [&](Place place) {
    get(b, place);
    b.repeat(form.needs == Capability::locks ? crowd.member.depth : 1, [&] {
      play(b, {.op = form.op,
               .target = assigns(form.op) ? helper : no_variable,
               .source = form.has(Operand::source, Operand::value) ? item : no_variable});
    });
  });
}

// A few members get a second referrer, of any size, which must follow them if they move.
void refer_again(Builder& b, Cast& cast) {
  const std::uint64_t count = std::min<std::uint64_t>(cast.crowd.count, 16);
  if (count == 0 || cast.crowd.form == Crowd::roots) return;
  const auto length = static_cast<std::uint32_t>(b.dice.scaled(count, b.work_left() / 8));
  const Variable holder = b.dice.pick({cast.kept, Variable{working_variables}});
  b.allocate(holder, {Kind::ref_array, length, 0});
  visit(b, cast.crowd, {count, cast.crowd.count / count}, [&](Place place) {
    get(b, place);
    put(b, {holder, static_cast<std::uint32_t>(length - count), count > 1 ? 1U : 0U}, item);
  });
}

// All die but a few of the oldest or of the newest, so that the heap can shrink around those.
void cut(Builder& b, Cast& cast) {
  Crowd& crowd = cast.crowd;
  const std::uint64_t left = b.dice.scaled(0, crowd.count / 2);
  const bool keeps_first = b.dice.one_in(2) && left != 0;
  if (crowd.form != Crowd::list) {
    visit(b, crowd, {crowd.count - left, 1, keeps_first ? left : 0},
          [&](Place place) { put(b, place, no_variable); });
  } else {
    b.assign(node, crowd.root);
    walk_on(b, crowd, keeps_first ? left - 1 : crowd.count - left);
    keeps_first ? b.store(node, crowd.link, no_variable) : b.assign(crowd.root, node);
    crowd.count = left;
  }
  b.repeat(b.dice.pick({1, 1, 2, 4}), {.op = Op::gc_full});
}

// All go one by one to a new table, which a marker need never look at. Or just a few do, and their
// old home dies and is built over.
void flee(Builder& b, Cast& cast) {
  Crowd& crowd = cast.crowd;
  const bool all = !b.dice.one_in(3);
  const std::uint64_t stride = all ? 1 : b.dice.scaled(1, crowd.count);
  const auto count = static_cast<std::uint32_t>(crowd.count / stride);
  if (crowd.form == Crowd::roots || count == 0) return renew_crowd(b, cast);
  b.allocate(cast.kept, {Kind::ref_array, count, 0});
  visit(b, crowd, {count, stride}, [&](Place place) {
    get(b, place);
    put(b, {cast.kept, 0, count > 1 ? 1U : 0U}, item);
    if (all) put(b, place, no_variable);
  });
  const Shape home = b.object_in(crowd.root).shape;
  b.assign(crowd.root, cast.kept);
  b.assign(cast.kept);
  crowd.form = Crowd::table;
  crowd.count = b.refs_in(crowd.root);
  crowd.first = {crowd.root, 0, 1};
  if (all && b.dice.one_in(2)) return;
  collect_young(b);
  b.allocate(no_variable, {.bytes = static_cast<std::uint32_t>(length_of(home))});
}

// A table gets young members, and is then copied whole: along itself, or into another, which may be
// old already.
void move_house(Builder& b, Cast& cast) {
  Crowd& crowd = cast.crowd;
  if (crowd.form != Crowd::table || crowd.count == 0) return flee(b, cast);
  const std::uint32_t length = b.refs_in(crowd.root);
  const auto shift = static_cast<std::uint32_t>(b.dice.scaled(0, length / 2));
  const bool stays = b.dice.one_in(4);
  if (!stays) b.allocate(cast.kept, {Kind::ref_array, length + shift, 0});
  if (!b.dice.one_in(4)) promote(b);
  const std::uint64_t stride = b.dice.scaled(1, 64);
  visit(b, crowd, {(crowd.count + stride - 1) / stride, stride, (crowd.count - 1) % stride},
        [&](Place place) {
          b.allocate(item, cast.young = {.bytes = 8});
          put(b, place, item);
        });
  if (stays) {
    copy(b, crowd.root, crowd.root, shift, length - shift);
  } else if (copy(b, crowd.root, cast.kept, shift, length)) {
    // A minor collection might still find them through the table that has died.
    b.allocate(item, {Kind::ref_array, length, 0});
    copy(b, item, crowd.root, 0, length);
    b.assign(crowd.root, cast.kept);
    crowd.first.index = crowd.first.index.value_or(0) + shift;
  }
  for (const Variable each : {cast.kept, item}) b.assign(each);
  collect_young(b);
}

// Another crowd comes, into the holes that this one has.
void add_neighbours(Builder& b, Cast& cast) {
  cast.other.member = b.dice.one_in(3)
                          ? cast.crowd.member
                          : any_member(b, b.dice.scaled(tiny_length, 4 * cast.longest));
  build(b, cast.other, b.dice.between(1, affordable(b, cast.other, b.work_left() / 3)));
}

// Every size in a range, side by side, which crosses the edges of all size classes there.
void climb_sizes(Builder& b, Cast& cast) {
  constexpr std::uint32_t rungs = 64;
  const Bytes most = std::min({b.work_left(), b.capacities().old / 4 / rungs, 128 * kib});
  const Bytes step = b.dice.pick({1, 4, 8, 8, 16});
  const Bytes least = less(telling_length(0, most, b.plan, b.dice), step * rungs / 2);
  const Kind kind = b.dice.pick({Kind::byte_array, Kind::byte_array, Kind::ref_array});
  b.allocate(cast.kept, {Kind::ref_array, rungs, 0});
  b.repeat(2, [&] {
    for (std::uint32_t rung = 0; rung < rungs; ++rung) {
      b.allocate(item, shape_of_length(kind, least + step * rung, b.profile, b.dice));
      b.store(cast.kept, rung, item);
    }
    collect_somehow(b);
  });
  b.assign(cast.kept);
}

// The ordinary moves, with the crowd's table among their objects. Each kind of object, and each
// thing that is done to one, may take memory of its own.
void meddle(Builder& b, Cast& cast) {
  if (b.dice.one_in(2)) make_each_light_move(b);
  if (cast.crowd.form == Crowd::table) b.table = cast.crowd.root;
  for (std::uint64_t count = b.dice.scaled(2, 32); count > 0 && b.work_left() != 0; --count)
    b.table == cast.crowd.root&& b.dice.one_in(2) ? copy_into_table(b) : improvise_lightly(b, 2);
  b.table = no_variable;
}

// A few ordinary moves, over and over. The subject's own collections then strike at every point.
void keep_a_routine(Builder& b, Cast& /*cast*/) {
  const Bytes longest = std::min(b.capacities().old / 32, b.dice.scaled(256, 64 * kib));
  improvise_lightly(b, 16);
  b.repeat_for(b.work_left() / 2, [&] {
    for (std::uint64_t parts = b.dice.scaled(1, 4); parts > 0; --parts) {
      const Variable target = b.dice.pick({b.any_target(), no_variable});
      if (!b.dice.one_in(4)) b.allocate(target, any_shape(b, longest));
      improvise_lightly(b, 4);
    }
  });
}

// Locks and references are what an object most often counts.
void repeat_statements(Builder& b, Cast& /*cast*/) {
  for (const Op op : {Op::lock, Op::assign, any_light_op(b)})
    play_repeatedly(b, op, std::min<Work>(b.work_left() / 3, 70'000));
}

void hang_crowd(Builder& b, Cast& cast) {
  if (cast.crowd.form != Crowd::roots) hang_by_a_thread(b, cast.crowd.root);
  touch(b, cast);
}

void drop_all(Builder& b, Cast& cast) {
  disband(b, cast.crowd);
  cast.other.count = 0;
  for (std::uint32_t each = raw(b.unused()); each-- > 0;) {
    if (b.graph().value(Variable{each}) != null_object) b.assign(Variable{each});
  }
}

// One size fills ever more of the heap, or each of many sizes fills a part, and then all die. What
// could be allocated before can be again. It is larger than what a phase adds, so that it is the
// first to find no room, when nothing is live to excuse that.
void change_phase(Builder& b, Cast& cast) {
  const Shape large{.bytes = static_cast<std::uint32_t>(cast.room / 10)};
  const Bytes part = cast.room / 13;
  // One size must fill nearly all of it, which is too dear to try on a guess at a large heap.
  const bool varies = b.dice.one_in(2) || (b.plan.built_in_room() == 0 && cast.room > 32 * mib);
  const Bytes least = 8 + part / (1 + b.work_left() / (varies ? 160 : 512));
  Bytes length = telling_length(least, least + least / 2, b.plan, b.dice);
  drop_all(b, cast);
  b.allocate(no_variable, large);
  for (Bytes phase = varies ? 0 : 9; phase < (varies ? 18 : 13) && b.work_left() != 0; ++phase) {
    cast.other.member = {.shape = Shape{.bytes = static_cast<std::uint32_t>(length)}};
    build(b, cast.other, part * (varies ? 1 : phase) / (length + 64));
    if (b.dice.one_in(2)) collect_somehow(b);
    disband(b, cast.other);
    if (!b.dice.one_in(4)) collect_fully(b);
    b.allocate(no_variable, large);
    if (varies) length += length / 4 + word_bytes;
  }
}

// The heap is filled to the brim. Its collector must then work with no room to move anything to,
// and recover. Variables hold the ballast, since a search need not read those at every collection.
void fill_heap(Builder& b, Cast& cast) {
  constexpr std::uint64_t equal = 16;   // pieces, which come to more than the heap
  constexpr std::uint64_t halved = 12;  // and then two each of ever smaller ones
  if (b.claims_left() < equal + halved) return;
  const Bytes piece = cast.room / (equal - 2);
  const Variable first = b.claim();
  for (std::uint64_t nth = 0; nth < equal + halved; ++nth) {
    const Bytes length = nth < equal ? piece : piece >> (1 + (nth - equal) / 2);
    b.allocate(b.claim(), {.bytes = static_cast<std::uint32_t>(length)});
  }
  // It goes bit by bit, so that there is each small amount of room in turn.
  for (std::uint64_t nth = equal + halved; nth-- > 0;) {
    b.assign(static_cast<Variable>(raw(first) + (nth < equal ? equal - 1 - nth : nth)));
    if (nth + 3 < equal || (nth >= equal && nth % 2 == 1)) continue;
    for (std::uint64_t pauses = b.dice.between(1, 2); pauses > 0; --pauses) {
      for (int count = 0; count < 6; ++count) improvise_lightly(b, 8);
      if (b.dice.one_in(3) || !b.add({.op = Op::gc_minor})) collect_fully(b);
    }
  }
  collect_fully(b);
  // Large objects then pass through all of it, with nothing live to excuse a refusal.
  drop_all(b, cast);
  const Bytes length = telling_length(piece / 8, piece, b.plan, b.dice);
  b.repeat(cast.room * 5 / 4 / length, {.shape = {.bytes = static_cast<std::uint32_t>(length)}});
}

}  // namespace

std::span<const Disturbance> disturbances() {
  using enum Disturbance::Reach;
  static constexpr auto all = std::to_array<Disturbance>({{hang_crowd, lasting},
                                                          {meddle, passing, true},
                                                          {flee, lasting},
                                                          {repeat_statements, lasting},
                                                          {thin, lasting},
                                                          {keep_a_routine},
                                                          {move_house, lasting, true},
                                                          {change_phase, filling},
                                                          {cut, lasting},
                                                          {climb_sizes},
                                                          {touch},
                                                          {fill_heap, filling},
                                                          {add_neighbours},
                                                          {cut, lasting},
                                                          {renew_crowd}});
  return all;
}

// A collector may move the others only at the second collection, when it knows that they are
// sparse.
void thin(Builder& b, Cast& cast) {
  Crowd& crowd = cast.crowd;
  const std::uint64_t stride = b.dice.scaled(2, std::clamp<std::uint64_t>(crowd.count / 4, 2, 256));
  const Range some{crowd.count / stride, stride};
  if (stride < 4) {
    visit(b, crowd, some, [&](Place place) { put(b, place, no_variable); });
  } else if (crowd.form == Crowd::roots) {
    visit(b, crowd, {crowd.count}, [&](Place place) {
      if (raw(place.variable) % stride != 0) put(b, place, no_variable);
    });
  } else {
    b.assign(cast.kept);
    crowd.count = visit(b, crowd, some, [&](Place place) {
      get(b, place);
      push(b, cast.kept, crowd.link, helper);
    });
    crowd.form = Crowd::list;
    b.assign(crowd.root, cast.kept);
    b.assign(cast.kept);
  }
  if (!b.dice.one_in(3)) refer_again(b, cast);
  // Between the collections they get young children, whose remembered places then move.
  const bool renews = b.dice.one_in(3);
  for (int count = b.dice.pick({1, 2, 2, 3}); count > 0; --count) {
    collect_fully(b);
    if (renews) renew_crowd(b, cast);
  }
}

void renew(Builder& b, const Crowd& crowd, Shape& young) {
  Dice& dice = b.dice;
  const std::uint64_t stride = crowd.count < 1024 || !dice.one_in(8) ? 1 : dice.pick({2, 16, 128});
  std::uint64_t count = crowd.count / stride;
  if (dice.one_in(6)) count = telling_count(count, dice);
  if (const std::uint64_t limit = b.plan.measures.stores; limit != 0 && dice.one_in(4))
    count = std::min(count, limit + 2 - dice.below(4U));
  // Its size may decide in which space it is born. If it has a child, only tracing finds that.
  const Work each = b.work_left() / (count + 1);
  const Bytes longest = dice.one_in(4) && each > 64 ? std::min(32 * each, 64 * kib) : tiny_length;
  young = dice.pick<Shape>({{.bytes = 8}, {Kind::ref_array, 1, 0}, any_shape(b, longest)});
  Member member{.shape = young};
  if (young.refs != 0 && each > 16) member.child = any_shape(b, 16);

  if (crowd.member.depth == 1 && each > 8 && dice.one_in(2)) member.touches = crowd.member.touches;

  const bool are_long = length_of(crowd.member.shape.value_or(Shape{})) > tiny_length;
  const bool into_members =
      crowd.member.child && dice.below(6) < (are_long && !crowd.is_sparse() ? 5 : 2);
  const auto store = [&](Place place, Variable value) {
    if (into_members) get(b, place, helper);
    put(b, into_members && b.refs_in(helper) != 0 ? Place{helper, 0} : place, value);
  };
  // Some are emptied again at once, which leaves stale entries among those that a barrier keeps.
  const std::uint64_t undone = dice.one_in(2) ? dice.scaled(0, count / 32) : 0;
  count -= undone;
  visit(b, crowd, {undone, stride, count * stride}, [&](Place place) {
    make(b, member);
    store(place, item);
    store(place, no_variable);
  });
  // Most places share one object where so many new ones would start a collection on the way.
  const bool outgrows_eden = count * 32 > b.capacities().eden;
  const std::uint64_t shared =
      count > 1 && dice.one_in(outgrows_eden ? 2 : 8) ? count - count / dice.scaled(2, 32) : 0;
  if (shared != 0) make(b, member);
  visit(b, crowd, {shared, stride}, [&](Place place) { store(place, item); });
  // Then each store comes a different number of collections after the last one to that place.
  const bool paced = count > 1 && b.work_of_collection() < each && dice.one_in(2);
  visit(b, crowd, {count - shared, stride, shared * stride}, [&](Place place) {
    make(b, member);
    store(place, item);
    if (!paced) return;
    for (const Variable each_one : {item, helper}) b.assign(each_one);
    collect_young(b);
  });
}

// A full collection does not make an object old in every collector, and nor does one minor one.
void promote(Builder& b) {
  const Work walk = std::max<Work>(b.work_of_collection(), b.graph().slots());
  const std::uint64_t minors =
      std::min<std::uint64_t>(b.dice.pick({0, 1, 2, 3, 3, 4, 16}), b.work_left() / 4 / walk);
  b.repeat(minors, [&] { collect_young(b); });
  if (minors < 3 || b.dice.one_in(2)) collect_fully(b);
}

}  // namespace tenure::generator

// Cases that bring G1's comparisons to their boundaries. The builder's model has no regions, so a
// move starts from a state that it knows, or does not mind how many collections it starts.
#include "tenure/model/g1/rules.hpp"
#include "tenure/properties/generator/moves.hpp"

namespace tenure {
namespace generator {
namespace {

struct G1Aim {
  Builder& b;
  const Settings& settings;
  g1::Regions regions;

  // At the boundary, or a word past it.
  void allocate_at(Variable target, Bytes size) const {
    b.allocate(target, shape_of_size(b, size + b.dice.pick({Bytes{0}, word_bytes})));
  }
  // About so many young collections, and one at least.
  void fill_eden(std::uint64_t times) const {
    const auto quarter =
        static_cast<std::uint32_t>(regions.size / 4 - b.profile.layout.array_header);
    b.repeat(4 * regions.young.most * times + 1, {.shape = {.bytes = quarter}});
  }
};

void aim_at_half_a_region(const G1Aim& aim) {
  aim.allocate_at(aim.b.any_target(), aim.regions.size / 2 * aim.b.dice.pick({1U, 1U, 1U, 2U, 4U}));
}

// One is dead by the next young collection. Another object may have referred to it.
void drop_humongous(const G1Aim& aim) {
  Builder& b = aim.b;
  const Variable array = b.any_target();
  aim.allocate_at(array, b.dice.scaled(aim.regions.size / 2, 3 * aim.regions.size));
  if (b.dice.one_in(8))
    b.allocate(array, {Kind::ref_array, static_cast<std::uint32_t>(aim.regions.size / 8)});
  if (b.dice.one_in(3)) play(b, {.op = Op::store, .source = array});
  if (b.dice.one_in(3)) b.dice.one_in(2) ? collect_fully(b) : aim.fill_eden(1);
  b.assign(array);
  aim.fill_eden(1);
}

// After a full collection nothing else is young. The survivors, of one age or two, will just make
// the target that lowers the threshold, or will overflow.
void aim_at_age_table(const G1Aim& aim) {
  Builder& b = aim.b;
  const Bytes capacity =
      g1::survivor_regions(aim.settings, aim.regions.young.most) * aim.regions.size;
  Bytes left = round_down(capacity * aim.settings.tuning.target_survivor_percent / 100, word_bytes);
  if (b.dice.one_in(4)) left = 2 * capacity;
  constexpr std::uint32_t slots = 128;  // for the pieces, none of which may be humongous
  const Shape list{Kind::ref_array, slots};
  const Variable holder = b.any_target();
  const Variable piece = b.claim();
  b.assign(piece);
  collect_fully(b);
  b.allocate(holder, list);
  left = less(left, b.profile.layout.size_of(list));
  const Bytes most = aim.regions.size / 4;
  for (std::uint32_t slot = 0; left != 0 && slot < slots; ++slot) {
    if (slot < 2 && b.dice.one_in(4)) aim.fill_eden(1);
    const Bytes size = left <= most + kib ? left : most;
    left -= size;
    left == 0 ? aim.allocate_at(piece, size) : b.allocate(piece, shape_of_size(b, size));
    b.store(holder, slot, piece);
  }
  b.assign(piece);
  aim.fill_eden(2);
}

void age_to_threshold(const G1Aim& aim) {
  new_object(aim.b);
  aim.fill_eden(aim.b.dice.one_in(2) ? 1 : aim.settings.tuning.max_threshold + 1);
}

void collect_survivors_fully(const G1Aim& aim) {
  for (const Op op : {Op::hash, Op::lock}) {
    new_object(aim.b);
    play(aim.b, {.op = op});
  }
  aim.fill_eden(1);
  collect_fully(aim.b);
}

// Young is small, since each collection costs its size. Some heaps are just large enough for
// larger regions, or just not.
Sizing draw_g1_sizing(const Policy& policy, Dice& dice) {
  Sizing sizing{.heap = dice.scaled(12, 96) * mib,
                .young = dice.between(3, 8) * mib,
                .survivor_ratio = dice.pick({8U, 8U, 4U, 3U, 2U, 1U})};
  if (!dice.one_in(6)) return sizing;
  constexpr Bytes per_word = 2048 * word_bytes;  // of heap, for a word more in a region's share
  const Bytes last = policy.jdk >= 17 ? 2 * gib : 4 * gib - per_word;
  sizing.heap = last + dice.pick({Bytes{0}, Bytes{0}, per_word, per_word, gib});
  sizing.young = *sizing.young * 2;
  return sizing;
}

}  // namespace
}  // namespace generator

Case generate_g1_case(const Plan& plan, Dice& dice) {
  using namespace generator;
  Settings settings = generate_settings(plan, dice);
  settings.sizing = draw_g1_sizing(settings.policy, dice);
  if (dice.one_in(4)) settings.tuning.pretenure_bytes = dice.scaled(kib, mib);
  plan.profile.flags.apply_to(settings);
  constexpr std::uint32_t moves = 6;  // in a case; each may claim a variable
  Builder b(settings, plan, dice,
            {.common = static_cast<std::uint32_t>(dice.scaled(3, 24)), .spare = moves});
  Trace unused;
  const G1Aim aim{b, settings, g1::regions_of(settings, unused)};
  for (std::uint32_t move = 0; move < moves; ++move) {
    if (dice.one_in(2)) improvise_lightly(b, 24);
    dice.pick({aim_at_half_a_region, drop_humongous, aim_at_age_table, age_to_threshold,
               collect_survivors_fully})(aim);
  }
  return std::move(b).finish();
}

}  // namespace tenure

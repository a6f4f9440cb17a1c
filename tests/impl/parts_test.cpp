#include <gtest/gtest.h>

#include <utility>
#include <vector>

#include "tenure/impl/card_table.hpp"
#include "tenure/impl/heap.hpp"
#include "tenure/impl/mapping.hpp"

namespace tenure::impl {
namespace {

TEST(MarkWord, has_its_bits_where_hotspot_has_them) {
  EXPECT_EQ(MarkWord().bits(), 0b01U);
  EXPECT_EQ(MarkWord().aged().bits(), 0b0001'0'01U);
  EXPECT_EQ(MarkWord().with_hash(MarkWord::max_hash).bits(), 0x7F'FFFF'FF01U);
  EXPECT_EQ(MarkWord().with_lock_depth(1).bits() & 0b11, 0b00U);
  EXPECT_EQ(MarkWord::forwarding_to(Ref{5}).bits() & 0b11, 0b11U);
}

TEST(MarkWord, age_stops_at_15_and_disturbs_nothing) {
  const MarkWord fresh =
      MarkWord().with_hash(0x4000'0001).with_lock_depth(MarkWord::max_lock_depth);
  MarkWord mark = fresh;
  for (int i = 0; i < 40; ++i) mark = mark.aged();
  EXPECT_EQ(mark.bits(), fresh.bits() | 15U << 3);
  EXPECT_EQ(mark.without_age().bits(), fresh.bits());
}

TEST(Class, sizes_are_those_of_hotspot) {
  EXPECT_EQ(Class::instance(0, 1).instance_words(), 2U);
  EXPECT_EQ(Class::instance(2, 4).instance_words(), 3U);
  EXPECT_EQ(Class::instance(2, 5).instance_words(), 4U);
  EXPECT_TRUE(Class::instance(65535, 0).is_instance());
  EXPECT_THROW(Class::instance(65535, 1), Error);
}

TEST(CardTable, both_searches_find_the_first_dirty_card) {
  constexpr std::size_t count = 300;
  for (const CardSearch search : {find_dirty_portably, fastest_card_search()}) {
    for (std::size_t dirty = 0; dirty < count; ++dirty) {
      std::vector<Card> cards(count, Card::clean);
      cards[dirty] = cards.back() = Card::dirty;
      for (std::size_t from = 0; from <= dirty; from += 7) {
        ASSERT_EQ(search(&cards[from], cards.data() + count), &cards[dirty]);
        ASSERT_EQ(search(&cards[from], &cards[(from + dirty) / 2]), &cards[(from + dirty) / 2]);
      }
    }
  }
}

TEST(PromotionHistory, padded_average_follows_hotspot_to_the_byte) {
  const std::pair<std::uint64_t, std::uint64_t> steps[] = {
      {4194320, 4194320}, {1000008, 4992898}, {0, 4135834}, {0, 3700809}, {7340048, 7325443}};
  PromotionHistory history;
  for (const auto& [sample, padded] : steps) {
    history.add(sample, {});
    EXPECT_EQ(history.padded_average_bytes(), padded);
  }
}

TEST(PromotionHistory, mean_is_exact) {
  PromotionHistory history;
  EXPECT_FALSE(history.mean_is_below(0));
  for (const std::uint64_t sample : {UINT64_MAX, UINT64_MAX - 3}) history.add(sample, {});
  EXPECT_FALSE(history.mean_is_below(UINT64_MAX - 2));
  EXPECT_TRUE(history.mean_is_below(UINT64_MAX - 1));
}

TEST(Rules, variants_change_a_preset) {
  EXPECT_EQ(parse_rules(" hotspot-17  flow=direct failed-promotion=stay geometry=plain "),
            parse_rules("hotspot-25"));
  for (const char* text : {"", "hotspot-1", "hotspot-177", "textbook flow", "textbook flow=x"}) {
    EXPECT_THROW(parse_rules(text), Error) << text;
  }
}

TEST(Config, out_of_range_is_refused) {
  const Config bad[] = {{.eden_bytes = 0},
                        {.survivor_bytes = 12},
                        {.survivor_bytes = std::uint64_t{1} << 63},
                        {.old_bytes = max_heap_bytes},
                        {.old_bytes = 8, .resident_bytes = 16},
                        {.max_threshold = 17},
                        {.dead_wood_percent = 101},
                        {.always_compact_count = 0}};
  for (const Config& config : bad) EXPECT_THROW(Heap::memory_bytes(config), Error);
  EXPECT_THROW(Mapping(std::size_t{1} << 62), Error);
}

TEST(Config, tables_take_under_5_percent) {
  EXPECT_LT(Heap::memory_bytes({.eden_bytes = 8, .survivor_bytes = 8, .old_bytes = 100 << 20}),
            105U << 20);
}

}  // namespace
}  // namespace tenure::impl

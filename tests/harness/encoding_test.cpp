#include "tenure/fuzz/encoding.hpp"

#include <gtest/gtest.h>

#include "subjects.hpp"
#include "tenure/fuzz/mutator.hpp"
#include "tenure/properties/shrinker/order.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure::fuzz {
namespace {

using namespace std::string_view_literals;

// Users have corpora on disk. If this fails, they have changed their meaning.
TEST(Encoding, format_1_keeps_its_meaning) {
  constexpr auto input =
      "\x01\x01\x00\x7f\x3f\xff\x1f\x02\x40\x03\x00\x01\x32\x0a\x03\x05\x03\x01\x08"
      "\x00\x01\x01\x04\x00\x02\x02\x01\x09\x00\x00\x00\xac\x02\x03\x00\x02\x01\x02\x02\x00\x01"
      "\x04\x00\x00\x02\x00\x02\x01\x01\x00\x05\x02\x06\x02\x07\x02\x0a\x02\x08\x0b\x09"sv;
  EXPECT_EQ(format_scenario(decode(input)), R"(policy textbook
heap eden=1K survivor=512 old=32K
flags -XX:PretenureSizeThreshold=64 -XX:MaxTenuringThreshold=3
resident 16
history 8

a = new Object[4]
b = new object(refs=1, bytes=9)
new byte[300]
a[1] = b
c = a[1]
copy a[0] a[2] 2
b = null
hash c
lock c
unlock c
repeat 3 {
  gc minor
}
gc full
)");
  EXPECT_TRUE(decode(encode(decode(input))) == decode(input));
}

TEST(Encoding, format_2_keeps_its_63_variables_and_its_4096_bytes) {
  std::string text;
  for (int index = 0; index < 2000; ++index)
    text += "v" + std::to_string(index) + " = new byte[1]\n";
  std::string input = encode(parse_scenario({"roots.gc", text}));
  EXPECT_EQ(decode(input).variables.size(), 2000);
  input["\xD4tenure\n"sv.size()] = 2;
  EXPECT_EQ(decode(input).variables.size(), 63);
  EXPECT_TRUE(decode(input) == decode(input.substr(0, 4096)));
}

TEST(Encoding, any_bytes_are_a_scenario_that_reads_back_and_passes) {
  Worker heap(find_subject("heap"));
  const Plan plan{heap.probed_profile(), std::nullopt, HeapSizes::tiny};
  Dice dice(1);
  Pace pace;
  for (int round = 0; round < 400; ++round) {
    std::string input(dice.scaled(0, 300), '\0');
    for (char& byte : input) byte = static_cast<char>(dice.scaled(0, 160));
    for (int mutations = round % 4; mutations > 0; --mutations)
      input = encode(mutate(input, {}, plan, dice, pace));
    const Scenario scenario = runnable(decode(input), heap);
    const std::string text = format_scenario(scenario);
    Scenario read = parse_scenario({"printed.gc", text});
    tidy(read);
    ASSERT_EQ(read, scenario) << text;
    ASSERT_FALSE(heap.check(scenario, {}).violation) << text;
  }
}

}  // namespace
}  // namespace tenure::fuzz

#include <gtest/gtest.h>

#include "tenure/scenario/binary/scenario_code.hpp"
#include "tenure/scenario/binary/settings_code.hpp"
#include "tenure/scenario/text/flags.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure::binary {
namespace {

using namespace std::string_view_literals;

// Users have corpora on disk. If this fails, they have changed their meaning.
TEST(BinaryForm, Format1WrapsAtItsOwnRangesWhateverNumberItStartsWith) {
  // Each number is past its range.
  constexpr auto body =
      "\x09\x03\x02\x05\x03\x03\x03\x02\x02\x02\x7f\x3f\x7f\x00\x40\x14\x03\x02\x66\x67\x14\x68\x82\x01"sv;
  for (int first = 0; first < 256; ++first) {
    const std::string input =
        static_cast<char>(first) + std::string(first < 128 ? "" : "t") + std::string(body);
    Reader reader(input);
    const Settings settings = read_settings(reader);
    EXPECT_EQ(reader.format(), first_format);
    EXPECT_EQ(to_string(settings.policy),
              "hotspot-8 pretenure=above dynamic-age=off flow=simple failed-promotion=stay "
              "full-ages=keep dead-wood=off system-gc=minor-first");
    EXPECT_EQ(format_flags(settings),
              "-XX:PretenureSizeThreshold=64 -XX:MaxTenuringThreshold=3 -XX:TargetSurvivorRatio=1 "
              "-XX:AdaptiveSizePolicyWeight=2 -XX:PromotedPadding=4");
  }
}

TEST(BinaryForm, EveryStatementWithOneIndexCountsWithItsLoop) {
  const std::string steps =
      "a = new Object[9] weak(keys=9)\nrepeat 3 {\n  weak a[i] = a key a\n  b = weak a[2 * i]\n"
      "  b = weak key a[i + 1]\n  finalize b then a[3 * i] = it\n}\n";
  const Scenario scenario = decode(encode(parse_scenario({"s.gc", steps})));
  EXPECT_TRUE(format_scenario(scenario).ends_with(steps)) << format_scenario(scenario);
  std::vector<std::uint32_t> indexes;
  Cursor cursor(scenario.statements);
  while (const Statement* each = cursor.next())
    indexes.insert(indexes.end(), {each->target_index, each->source_index});
  indexes.erase(indexes.begin(), indexes.end() - 8);
  EXPECT_EQ(indexes, (std::vector<std::uint32_t>{2, 0, 0, 4, 0, 3, 6, 0}));
}

TEST(BinaryForm, Format2HasNoStrideAfterAWeakLoad) {
  // The 16 numbers of format 2's settings, and then: a = null; a = weak a[5]; gc full
  const std::string body =
      std::string(16, '\0') + std::string("\x01\x00\x00\x00\x15\x00\x00\x05\x09"sv);
  for (const char stated : {'\2', '\177'}) {
    const std::string text = format_scenario(decode(std::string(signature) + stated + body));
    EXPECT_TRUE(text.ends_with("a = null\na = weak a[5]\ngc full\n")) << text;
  }
}

TEST(BinaryForm, ARowOfALaterFormatDoesNotMoveTheOthers) {
  struct Lettered {
    char letter;
    Code code;
  };
  constexpr std::array<Lettered, 3> rows{{{'c', {2, first_format + 1}}, {'b', {1}}, {'a', {0}}}};
  Reader reader("\x01\x00\x01\x02\x03"sv);
  std::string read;
  while (!reader.at_end()) read += choice(reader, rows, rows[0]).letter;
  EXPECT_EQ(read, "abab");
}

TEST(BinaryForm, EveryCodedVariantReadsBack) {
  for (const RuleRow& rule : rule_rows) {
    if (!rule.code.is_in(newest_format)) continue;
    for (const Variant& variant : rule.variants) {
      Settings settings{.policy = preset_for(rule.collector, 17),
                        .heap = Capacities{4096, 512, 32768}};
      rule.field.set(settings.policy.rules, variant.value);
      Writer writer;
      write_settings(writer, settings);
      Reader reader(writer.bytes);
      EXPECT_TRUE(read_settings(reader) == settings) << rule.name << '=' << variant.name;
      EXPECT_EQ(reader.format(), newest_format);
    }
  }
}

}  // namespace
}  // namespace tenure::binary

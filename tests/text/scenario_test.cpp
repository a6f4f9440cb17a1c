#include <gmock/gmock.h>

#include "refusal.hpp"
#include "tenure/java/reading.hpp"
#include "tenure/scenario/limits.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure {
namespace {

using namespace std::string_literals;

Scenario parse(const std::string& text, const PolicyChoice& policy = {}) {
  return java::parse_scenario({"s.gc", text}, policy);
}

std::string refusal(const std::string& text, const PolicyChoice& policy = {}) {
  return refusal_of([&] { parse(text, policy); });
}

std::string times(std::size_t count, std::string_view piece) {
  std::string text;
  while (count-- > 0) text += piece;
  return text;
}

struct ScenarioRow {
  std::string typed;
  std::string result;
};

TEST(ScenarioText, AnIndexCountsWithItsInnermostLoop) {
  const std::string loops = "repeat 2 {\n  repeat 2 {\n    t[i] = t\n  }\n  t = t[16 * i + 3]\n}\n";
  const Scenario scenario = parse("t = new Object[32]\n" + loops);
  EXPECT_THAT(format_scenario(scenario), testing::EndsWith(loops));
  std::vector<std::uint32_t> indexes;
  Cursor cursor(scenario.statements);
  while (const Statement* each = cursor.next())
    indexes.push_back(each->target_index + each->source_index);
  EXPECT_THAT(indexes, testing::ElementsAre(0, 0, 1, 3, 0, 1, 19));
  for (const char* misuse : {"t[i] = t", "repeat 2 { copy t[i] t[0] 1 }"}) {
    EXPECT_THAT(refusal("t = null\n"s + misuse),
                testing::HasSubstr("`i` is the round of a `repeat`"));
  }
}

TEST(ScenarioText, ReadsEachFieldOfAStatement) {
  const Scenario scenario = parse(
      "t = new Object[4]\n\n/* two\nlines */ p = new object(refs=1, bytes=2)\r\n"
      "copy t[1] p[2] 3\rp[0] = t; t = p[7]\nrepeat 5 {\nexpect p in survivor\n}");
  const std::vector<Statement> statements{
      {.op = Op::allocate, .target = Variable{0}, .shape = {Kind::ref_array, 4, 0}, .line = 1},
      {.op = Op::allocate, .target = Variable{1}, .shape = {Kind::instance, 1, 2}, .line = 4},
      {.op = Op::copy,
       .target = Variable{1},
       .source = Variable{0},
       .target_index = 2,
       .source_index = 1,
       .amount = 3,
       .line = 5},
      {.op = Op::store, .target = Variable{1}, .source = Variable{0}, .line = 6},
      {.op = Op::load, .target = Variable{0}, .source = Variable{1}, .source_index = 7, .line = 6},
      {.op = Op::repeat, .amount = 5, .line = 7},
      {.op = Op::expect_space, .space = Space::from, .source = Variable{1}, .line = 8},
      {.op = Op::end, .line = 9},
  };
  EXPECT_TRUE(scenario.statements == statements);
  EXPECT_EQ(scenario.variables, (std::vector<std::string>{"t", "p"}));
}

TEST(ScenarioText, TypedStatementsMeanTheCleanForm) {
  const std::initializer_list<ScenarioRow> rows{
      {"byte[] a = new byte[2 * 1024 * 1024];", "a = new byte[2M]"},
      {"byte[] b,a;\na=new byte[2*_1MB]; // comment", "a = new byte[2M]"},
      {"byte a[] = new byte[_1MB / 4], b[] = a;", "a = new byte[256K]\nb = a"},
      {"private static final int N = 1 << 10;\nnew byte[N + 2 * (N - 1_000)]", "new byte[1072]"},
      {"new byte[10 - 3 - 2]; new byte[0x10]; new byte[1 gb]",
       "new byte[5]\nnew byte[16]\nnew byte[1G]"},
      {"ａ　＝ new byte［２Ｍ］；＃注释", "a = new byte[2M]"},
      {"\uFEFF\ta\u00A0=\u200B null\r\n\r\n\tgc full", "a = null\ngc full"},
      {"gc minor # caf\xE9 \xD6\xD0\xCE\xC4\x5C\ngc full", "gc minor\ngc full"},
      {"Object[] t = new Object[4]; Object o = new Object(); byte[] b = (byte[]) t[1];",
       "t = new Object[4]\no = new object(refs=0, bytes=0)\nb = t[1]"},
      {"a = b = null", "b = null\na = null"},
      {"a = b = new byte[1]", "b = new byte[1]\na = b"},
      {"a = b = null; System.arraycopy(a, 1, b, 2, 3);", "b = null\na = null\ncopy a[1] b[2] 3"},
      {"a = null; a.hashCode(); System.identityHashCode(a)", "a = null\nhash a\nhash a"},
      {"System.gc(); Runtime.getRuntime().gc();", "gc full\ngc full"},
      {"repeat 2\n{ repeat 3 { gc minor } }", "repeat 2 {\n  repeat 3 {\n    gc minor\n  }\n}"},
      {"repeat 1000000000 { gc minor }", "repeat 1000000000 {\n  gc minor\n}"},
      {"对象 = null; lock 对象; unlock 对象", "对象 = null\nlock 对象\nunlock 对象"},
      {"heap = null; copy = heap; copy copy[0] heap[0] 1; copy[0] = null",
       "heap = null\ncopy = heap\ncopy copy[0] heap[0] 1\ncopy[0] = null"},
      {"old = null; expect old in old; expect old age 1; expect old 1024",
       "old = null\nexpect old in old\nexpect old age 1\nexpect old 1K"},
      {"flags -ea;a=null", "a = null"},
      {"java = null", "java = null"},
      {"a=null;//java", "a = null"},
      {"java -XX:-UseTLAB -Xms20M -Xmx20M -Xmn10M Main; gc full", "gc full"},
  };
  for (const ScenarioRow& row : rows) {
    EXPECT_EQ(format_scenario(parse(row.typed)), format_scenario({}) + '\n' + row.result + '\n');
  }
}

TEST(ScenarioText, SettingsComeInAnyOrder) {
  const std::initializer_list<ScenarioRow> rows{
      {"", "policy hotspot-17\nflags -Xms20M -Xmx20M -Xmn10M -XX:SurvivorRatio=8\n"},
      {"flags -Xmn4M\nVM options: -Xmx40M\n-Xms40M -XX:-UseTLAB",
       "policy hotspot-17\nflags -Xms40M -Xmx40M -Xmn4M -XX:SurvivorRatio=8\n"},
      {"history 1K, 0 7\nresident 32K\nflags -XX:-HandlePromotionFailure\n"
       "heap old=32K eden=4K survivor=512\npolicy Textbook dynamic–age = cumulative # remark",
       "policy textbook dynamic-age=cumulative\nheap eden=4K survivor=512 old=32K\n"
       "flags -XX:-HandlePromotionFailure\nresident 32768\nhistory 1024 0 7\n"},
  };
  for (const ScenarioRow& row : rows) EXPECT_EQ(format_scenario(parse(row.typed)), row.result);
}

TEST(ScenarioText, FlagsMustSuitAForcedPolicy) {
  const Policy textbook = parse_policy("textbook");
  EXPECT_EQ(parse("", {.fallback = textbook}).settings.policy.preset, "textbook");
  EXPECT_EQ(parse("policy hotspot-8", {.fallback = textbook}).settings.policy.preset, "hotspot-8");
  EXPECT_EQ(parse("policy hotspot-8", {.forced = textbook}).settings.policy.preset, "textbook");
  EXPECT_TRUE(says(refusal("policy hotspot-17\nflags -XX:+NeverTenure", {.forced = textbook}),
                   "s.gc:2:7: policy textbook has no NeverTenure"));
}

TEST(ScenarioText, OnlyJavaCommentsGiveFlagsAndOnlyIfNothingElseDoes) {
  const std::initializer_list<ScenarioRow> rows{
      {"policy textbook\n// -Xmx40M\n/* -Xmx40m, as above */", "40M"},
      {"policy textbook\n# -Xmx40M", "20M"},
      {"policy textbook\n# // -Xmx40M", "20M"},
      {"// -Xmx40M\nflags -Xmx60M", "60M"},
      {"policy textbook\n// -Xmx sets the size, as -XX:MaxHeapSize does", "20M"},
      {"policy textbook\nSystem.out.println(\"// -Xmx40M\");", "20M"},
  };
  for (const ScenarioRow& row : rows) {
    EXPECT_NE(format_scenario(parse(row.typed)).find(std::string("-Xmx") + row.result),
              std::string::npos)
        << row.typed;
  }
}

TEST(ScenarioText, RefusalsNameThePlaceAndTheCause) {
  const std::initializer_list<ScenarioRow> rows{
      {"a = null\r\nb = c", ":2:5: no earlier statement assigns the variable 'c'"},
      {"a = a", ":1:5: no earlier statement"},
      {"byte[] a;\nhash a", ":2:6: no earlier statement"},
      {"null = null", "expected a variable"},
      {"t = null\nt[0] = new byte[8]", "write `x = new ...`, then `t[0] = x`"},
      {"a = new int[4]", "expected byte[N], Object[N] or object("},
      {"a = new byte[4", "expected ']', found the end of the line"},
      {"a = new byte[4] b", "expected the end of the line, found 'b'"},
      {"new byte[-1]", "negative"},
      {"new byte[1 - 2]", "negative"},
      {"new byte[1.5M]", "no whole number"},
      {"new byte[1,024]", "expected ']'"},
      {"new byte[010]", "octal"},
      {"new byte[1 / 0]", "divides by zero"},
      {"new object(refs=1, refs=2)", "at most once"},
      {"gc", "`full` or `minor`"},
      {"repet 3 {", "did you mean `repeat`?"},
      {"for (int i = 0; i < 3; i++) {", ":1:30: expected a value"},
      {"// -Xmx40M\ngc full\n/* -Xmx60M */", "flags in comments disagree"},
      {"java -XX:+UseSerialGC -Xms20M -Xmx20M -XX:MetaspaceSize=1M", "also collects"},
      {"void f() { f(); }", "calls itself"},
      {"void f() { var t = new Object[2]; t = null; new byte[t.length]; }", "NullPointerException"},
      {"gc full\nrepeat 3 {\ngc full", ":2:1: this `repeat` has no closing"},
      {"}", "closes no `repeat`"},
      {"gc full /* open", ":1:9: this comment has no closing"},
      {"gc full\nflags -Xmx40M", ":2:1: settings come first"},
      {"policy hotspot-18", ":1:8: unknown policy 'hotspot-18'"},
      {"policy textbook\npolicy hotspot-8", "second `policy` line"},
      {"flags -XX:SurvivorRatio=8\nheap eden=8 survivor=8 old=8", ":1:7: -XX:SurvivorRatio=8 is a"},
      {"heap eden=8 survivor=8", "each of eden, survivor and old"},
      {"heap eden=12 survivor=8 old=8", "eden must be a multiple of 8"},
      {"heap eden=8 survivor=0 old=8", "survivor must be a multiple of 8 from 8"},
      {"resident 12", "multiple of 8"},
      {"resident 8M\nflags -Xmn14M", ":1:10: resident 8388608 does not fit old"},
      {"history 434,416", "expected a number"},
      {"caf\xE9 = null", "save the file as UTF-8"},
      {"\xFF\xFEg\0c\0"s, "UTF-16"},
      {"g\0c\0"s, "UTF-16"},
  };
  for (const ScenarioRow& row : rows)
    EXPECT_TRUE(says(refusal(row.typed), row.result)) << row.typed;
}

TEST(ScenarioText, RefusesWhatIsPastALimit) {
  std::string variables;
  for (std::size_t i = 0; i <= max_variables; ++i) variables += 'v' + std::to_string(i) + "=null;";
  const std::initializer_list<ScenarioRow> rows{
      {"new byte[2147483640]", "at most 2147483639"},
      {"new byte[18446744073709551616]", "too large"},
      {"new byte[4G * 4G]", "too large"},
      {"new byte[1 << 64]", "too large"},
      {"new object(refs=65000, bytes=1)", "at most 65000"},
      {"new byte[" + times(101, "("), "at most 100 deep"},
      {times(101, "repeat 1 {\n"), ":101:1: `repeat` nests at most 100 deep"},
      {"repeat 1000000000 { gc minor }\ngc full", ":2:1: a scenario runs at most"},
      {"repeat 4G { repeat 4G { gc minor } }", ":1:1: a scenario runs at most"},
      {"repeat 1M { repeat 1M { } }", "runs at most"},
      {"repeat 2G { expect full 0 }", "runs at most"},
      {"repeat 1M { repeat 0 {" + times(1000, "gc full;") + "} }", "runs at most"},
      {"heap eden=16G survivor=8 old=16G", "at most 31G"},
      {"history 32G", "at most 31G"},
      {"history" + times(max_history + 1, " 0"), "at most 10000 samples"},
      {variables, "at most 1000000 variables"},
  };
  for (const ScenarioRow& row : rows) EXPECT_TRUE(says(refusal(row.typed), row.result));
}

TEST(ScenarioText, MessagesQuoteTheLineAsTypedAndHarmless) {
  EXPECT_EQ(refusal("\uFEFF变量 ＝ b # \x1B[2J"),
            "s.gc:1:6: no earlier statement assigns the variable 'b'\n"
            "  变量 ＝ b # \uFFFD[2J\n"
            "          ^");
  const std::string huge = refusal(times(9000, "gc full;") + '?' + times(9000, "x"));
  EXPECT_TRUE(says(huge, ":1:72001:"));
  EXPECT_LT(huge.size(), 500U);
  EXPECT_EQ(message_at({"s.gc", "a = null\r\n  unlock a\r\n"}, 2, "not locked"),
            "s.gc:2:3: not locked\n    unlock a\n    ^");
}

TEST(ScenarioText, SaysWhyAFileCannotBeRead) {
  EXPECT_TRUE(says(refusal_of([] { read_source("corpus/none.gc"); }), "No such file"));
  EXPECT_TRUE(says(refusal_of([] { read_source("corpus"); }), "Is a directory"));
  EXPECT_TRUE(says(refusal_of([] { read_source("/dev/zero"); }), "binary data"));
}

}  // namespace
}  // namespace tenure

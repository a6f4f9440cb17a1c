#include <fmt/format.h>

#include "shell.hpp"

namespace tenure::test {
namespace {

using testing::HasSubstr;

using Export = Shell;

TEST_F(Export, refuses_what_java_cannot_express) {
  for (const auto& [scenario, words] : {
           std::pair{"gc minor", "cannot ask for a minor collection"},
           {"heap eden=4K survivor=512 old=32K", "`heap` line"},
           {"a = new byte[1]\nlock a", "s.gc:2"},
           {"a = new byte[1]\nb = new byte[1]\nlock a\nlock b\nunlock a\nunlock b", "s.gc:5"},
           {"a = new byte[1]\nrepeat 2 {\nlock a\n}\nunlock a\nunlock a", "`synchronized`"},
           {"a = null\nb = a[0]", "s.gc:2"},
       }) {
    write("s.gc", scenario);
    expect_exit(2, "tenure export s.gc --to java -o S.java", words);
  }
  EXPECT_FALSE(std::filesystem::exists(folder_ / "S.java"));
  expect_exit(2, "tenure export s.gc --to java -o s.gc", "is an input");
}

TEST_F(Export, says_what_no_jvm_does) {
  const Ran ran = run("tenure export corpus/textbook/guarantee-off.gc --to java");
  EXPECT_THAT(ran.output, HasSubstr("No JVM follows the scenario's policy, textbook"));
  EXPECT_THAT(ran.output, HasSubstr("-XX:-HandlePromotionFailure is left out"));
}

class ExportedProgram : public Shell {
 protected:
  void SetUp() override {
    jdk_ = jdk();
    if (jdk_ < 11 || run("javac -version").status != 0) GTEST_SKIP() << "needs JDK 11 or later";
  }

  void write_java(const std::string& scenario, const std::string& name) const {
    expect_exit(0, fmt::format("tenure export {} --to java --policy hotspot-{} -o {}.java",
                               scenario, jdk_, name));
  }

  // What the `java` line in its comment prints, less the first four collections, which warm up.
  [[nodiscard]] std::string output_of(const std::string& name) const {
    const Ran ran =
        run(fmt::format("$(sed -n 's|^//   java |java |p' {}.java) >log && "
                        "sed '1,/GC(3)/d' log",
                        name));
    EXPECT_EQ(ran.status, 0) << ran.output;
    return ran.output;
  }

  int jdk_ = 0;
};

std::size_t count(const std::string& text, std::string_view words) {
  std::size_t found = 0;
  for (std::size_t at = 0; (at = text.find(words, at)) != std::string::npos; ++at) ++found;
  return found;
}

TEST_F(ExportedProgram, shows_the_predicted_collections_in_the_gc_log) {
  struct Example {
    const char* file;
    const char* name;
    std::size_t minors;
    const char* prediction;
    const char* last_log;  // megabytes in use
  };
  const std::vector<Example> examples{
      {"eden-first", "Eden", 1, "1 minor collection", "6M->6M"},
      {"pretenure", "Pretenure", 0, "no collection", ""},
      {"age-threshold-1", "Age", 2, "2 minor collections", "8M->4M"},
      {"dynamic-age", "Dynamic", 2, "2 minor collections", "8M->4M"},
      {"promotion-guarantee", "Guarantee", 2, "2 minor collections", "10M->4M"},
  };
  for (const Example& each : examples) {
    write_java(fmt::format("corpus/examples/{}.gc", each.file), each.name);
    expect_exit(0, fmt::format("head -2 {}.java", each.name),
                fmt::format("predicts {}.", each.prediction));
  }
  expect_exit(0, "javac *.java");
  for (const Example& each : examples) {
    const std::string log = output_of(each.name);
    EXPECT_EQ(count(log, "Pause Young"), each.minors) << log;
    EXPECT_EQ(count(log, "Pause Full"), 0) << log;
    EXPECT_THAT(log, HasSubstr(each.last_log));
  }
}

TEST_F(ExportedProgram, starts_with_a_tlab_only_if_the_scenario_does) {
  // Only a new TLAB takes the first array into Eden, and only then does the last one miss Eden.
  const std::string flags = "flags -XX:+UseTLAB -XX:PretenureSizeThreshold=3M\n";
  const std::string arrays = "new byte[4M]\nnew byte[2M]\nnew byte[2M]\n";
  write("without.gc", flags + arrays);
  write("with.gc", flags + "startup 16\n" + arrays);
  write_java("without.gc", "Without");
  write_java("with.gc", "With");
  expect_exit(0, "head -2 Without.java", "predicts 1 minor collection.");
  expect_exit(0, "head -2 With.java", "predicts no collection.");
  expect_exit(0, "javac *.java");
  EXPECT_EQ(count(output_of("Without"), "Pause"), 1);
  EXPECT_EQ(count(output_of("With"), "Pause"), 0);
}

TEST_F(ExportedProgram, survives_any_name_length_and_outcome) {
  std::string scenario =
      "resident 800K\nclass = new Object[2]\nSystem = new object(refs=2, bytes=3)\nM = null\n"
      "round1 = class\nrepeat 2 {\nround1[1] = System\nargs = round1[1]\nround1 = System\n}\n"
      "copy class[1] class[0] 1\nhash M\nlock M\nunlock M\nexpect class in eden\n"
      // Were the lock to keep the first array alive, the second would not fit.
      "big = new byte[9M - 1K]\nlock big\nunlock big\nbig = null\nbig = new byte[9M - 1K]\n"
      "big = new byte[8M + 512K]\n";
  for (int i = 0; i < 8000; ++i) scenario += "class[0] = big\n";
  write("a*\\u000a.gc", scenario);
  write_java("a*.gc", "Odd");
  expect_exit(0, "javac Odd.java");
  EXPECT_THAT(output_of("Odd"), HasSubstr("OutOfMemoryErrors: 1\n"));
}

}  // namespace
}  // namespace tenure::test

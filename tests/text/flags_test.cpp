#include "tenure/scenario/text/flags.hpp"

#include "refusal.hpp"

namespace tenure {
namespace {

Settings settings_of(std::string_view flags, std::string_view policy) {
  Settings settings{.policy = parse_policy(policy)};
  apply_flags(flags, settings);
  return settings;
}

struct Row {
  std::string_view typed;
  std::string_view result;
  std::string_view policy = "hotspot-17";
};

TEST(Flags, PastedSizesMeanTheCleanForm) {
  for (const char* typed : {
           "–Xmx40M —Xms40MB ‐Xmn8M −XX:SurvivorRatio=6",
           "-Xms40M-Xmx40M-Xmn8M-XX:+PrintGCDetails-XX:SurvivorRatio=6",
           "-verbose：gc-Xmx40M -Xloggc:my-gc.log-Xmn8M -Xlog:gc*-XX：SurvivorRatio＝６",
           "-Xmx40M\u00A0-Xmn8M\u3000-XX: Survivor\u200BRatio =6",
           "-xmx 40 MB -XMN8192kb -xx:survivorratio=6",
           "-XX:NewSize=8M -XX:MaxNewSize=8388608 -XX:MaxHeapSize=41943040 -XX:SurvivorRatio=6",
           "-XX:InitialHeapSize=41943040 -XX:MinHeapSize=40M -Xmx40M -Xmn8M -XX:SurvivorRatio=6",
           "-Xmx1G -Xmn1M -XX:SurvivorRatio=2\n-Xmx40M -Xmn8M -XX:SurvivorRatio=6",
           "-Xmx40M -Xmn8M （限制了java堆大小）-XX:SurvivorRatio=6(a (nested) remark, not -Xmn1M)",
           "“-Xmx40M”, “-verbose:gc”、'-Xmn8M'; -XX:SurvivorRatio=\"6\"。",
           "VM options: -Xmx40M -Xmn8M -XX:SurvivorRatio=6 // -Xmn1M",
           "VM参数：-Xmx40M /* -Xmn1M */ -Xmn8M -XX:SurvivorRatio=6 -Xlog:gc# -Xmn1M",
           "export JAVA_OPTS=\"-Xmx40M -Xmn8M -XX:SurvivorRatio=6\"",
           "$ java -cp a;b -Xmx40M \\\n -Xmn8M \\\r\n -XX:SurvivorRatio=6 x.Main -v 1",
           R"("C:\Program Files\jdk\bin\java.exe" -Xmx40M -Xmn8M -XX:SurvivorRatio=6 -jar a.jar)",
           "-Xmx40M -Xmn8M -XX:SurvivorRatio=6 -Dchild=\"-Xmx1G -Xmn1M\" -ea -server",
           "-Xmx40M -Xmn8M -XX:SurvivorRatio=6 -XX:+PrintTenuringDistribution -XX:+UseSerialGC",
           "-Xmx40M -Xmn8M -XX:SurvivorRatio=6 -XX:-UseTLAB -XX:+UseCompressedOops -XX:-UseG1GC",
           "-Xmx40M -XX:MaxRAMPercentage=75.0 -XX:+UseContainerSupport -Xmn8M -XX:SurvivorRatio=6",
           ("-XX:OnOutOfMemoryError=\"echo -Xmn1M; ls\" -noverify -Xmx40M -Xmn8M "
            "-XX:SurvivorRatio=6"),
           "-Xss1m -XX:HeapDumpPath=/tmp/a-b -Xmx40M -Xmn8M -XX:SurvivorRatio=6",
       }) {
    EXPECT_EQ(format_flags(settings_of(typed, "hotspot-17")),
              "-Xms40M -Xmx40M -Xmn8M -XX:SurvivorRatio=6")
        << typed;
  }
}

TEST(Flags, PolicyFlagsApplyBesideAHeapLine) {
  const std::initializer_list<Row> rows{
      {"-XX:PretenureSizeThreshold=3145728", "-XX:PretenureSizeThreshold=3M"},
      {"-XX:PretenureSizeThreshold=1gb", "-XX:PretenureSizeThreshold=1G"},
      {"-XX:HandlePromotionFailure=false", "-XX:-HandlePromotionFailure", "textbook"},
      {"-XX:-HandlePromotionFailure", "-XX:-HandlePromotionFailure", "hotspot-17 guarantee=mean"},
      {"-XX:PromotedPadding=0", "-XX:PromotedPadding=0", "textbook guarantee=padded"},
      {"-XX:MarkSweepDeadRatio=0", "-XX:MarkSweepDeadRatio=0", "textbook dead-wood=on"},
      {"-XX:+NeverTenure -XX:+AlwaysTenure", "-XX:MaxTenuringThreshold=0"},
      {"-XX:+AlwaysTenure -XX:+NeverTenure -XX:-AlwaysTenure", "-XX:+NeverTenure"},
      {"-XX:+NeverTenure -XX:MaxTenuringThreshold=16", "-XX:MaxTenuringThreshold=16"},
      {"-XX:+NeverTenure -XX:-NeverTenure", "-XX:MaxTenuringThreshold=16"},
      {"-XX:MaxTenuringThreshold=3 -XX:+NeverTenure", "-XX:MaxTenuringThreshold=3", "hotspot-8"},
      {"-XX:InitialTenuringThreshold=9 -XX:MaxTenuringThreshold=3", "-XX:MaxTenuringThreshold=3"},
      {"-XX:TargetSurvivorRatio=50 -verbose:gc", ""},
  };
  for (const Row& row : rows) {
    Settings settings{.policy = parse_policy(row.policy), .heap = Capacities{4096, 512, 32768}};
    apply_flags(row.typed, settings);
    EXPECT_EQ(format_flags(settings), row.result) << row.typed;
  }
}

// Each result is what that JDK printed for Eden, a survivor space and old, in K.
TEST(Flags, SizeTheSpacesAsTheJvmsDo) {
  const std::initializer_list<Row> rows{
      {"", "8192 1024 10240"},
      {"-Xmx20M", "5504 640 13696"},
      {"-XX:NewRatio=2", "5504 640 13696"},
      {"-Xmx21M -Xmn10000K -XX:SurvivorRatio=3", "6016 1984 12544"},
      {"-Xmn16M", "12352 1536 5056"},
      {"-Xmn16M", "13184 1600 4096", "hotspot-8"},
      {"-Xmn16M -XX:OldSize=4M", "13184 1600 4096"},
      {"-Xmn30M", "12992 1600 4288"},
      {"-Xmx2M", "512 64 1408"},
      {"-Xmx2M", "512 64 1408", "hotspot-8"},
      {"-Xmx2M", "1024 128 768", "hotspot-25"},
      {"-Xmx6M -XX:NewRatio=10", "1024 64 4992"},
      {"-Xmx20M -XX:OldSize=4M", "13184 1600 4096"},
      {"-XX:NewSize=4M", "3328 384 16384"},
      {"-XX:NewSize=4M", "5504 640 13696", "hotspot-8"},
      {"-XX:NewSize=16M", "12352 1536 5056", "hotspot-8"},
      {"-XX:MaxNewSize=16M", "13184 1600 4096"},
      {"-XX:NewSize=4M -XX:MaxNewSize=8M", "3328 384 16384"},
      {"-XX:NewSize=4M -XX:MaxNewSize=8M", "6656 768 12288", "hotspot-8"},
  };
  for (const Row& row : rows) {
    const Capacities sizes = capacities(settings_of(row.typed, row.policy));
    EXPECT_EQ(std::to_string(sizes.eden / kib) + ' ' + std::to_string(sizes.survivor / kib) + ' ' +
                  std::to_string(sizes.old / kib),
              row.result)
        << row.typed << " under " << row.policy;
  }
}

TEST(Flags, RefusalsNameTheCause) {
  const std::initializer_list<Row> rows{
      {"-XX:SurvivorRation=8", "nearest known one is SurvivorRatio"},
      {"-XX:PetenureSizeThreshold=3M", "nearest known one is PretenureSizeThreshold"},
      {"-Xnm10M", "unknown flag '-Xnm10M'"},
      {"-ea,-Xcomp", "-Xcomp is outside the model"},
      {"-XX:MaxRAMPercentage=75.0", "add -Xmx"},
      {"-XX:TLABSize=1M", "add -XX:-UseTLAB"},
      {"-XX:SurvivorRatio=1v", "a whole number from 1"},
      {"-XX:SurvivorRatio=1v -XX:SurvivorRatio=8", "a whole number from 1"},
      {"-XX:SurvivorRatio=8.5", "a whole number from 1"},
      {"-XX:SurvivorRatio=321", "from 1 to 320"},
      {"-XX:+SurvivorRatio", "write -XX:SurvivorRatio=N"},
      {"-XX:NewRatio=0", "from 1"},
      {"-XX:TargetSurvivorRatio=101", "from 0 to 100"},
      {"-XX:MaxTenuringThreshold=-1", "from 0 to 16"},
      {"-XX:MaxTenuringThreshold=17", "from 0 to 16 (an age has 4 bits)"},
      {"-XX:MaxTenuringThreshold=16", "from 0 to 15", "hotspot-8"},
      {"-XX:InitialTenuringThreshold=9 -XX:MaxTenuringThreshold=3", "from 0 to 3", "hotspot-8"},
      {"-XX:PretenureSizeThreshold=3,145,728", "whole number of bytes"},
      {"-XX:+NeverTenure", "parallel-8 has no NeverTenure", "parallel-8"},
      {"-XX:NeverTenure", "write -XX:+NeverTenure"},
      {"-XX:-HandlePromotionFailure", "6u24; `policy textbook` has it"},
      {"-XX:+AlwaysTenure", "textbook has no AlwaysTenure", "textbook"},
      {"-XX:PromotedPadding=1", "guarantee=padded", "textbook"},
      {"-XX:MarkSweepDeadRatio=0", "dead-wood=on", "hotspot-17 dead-wood=off"},
      {"-XX:OldSize=10M", "has no OldSize", "hotspot-25"},
      {"-XX:OldSize=4M", "fixed size", "hotspot-8"},
      {"-XX:NewSize=30M", "no room for old", "hotspot-8"},
      {"-XX:MaxNewSize=512K", "use -Xmn"},
      {"-XX:+UseParallelGC", "outside the model, which covers the Serial collector"},
      {"-XX:+UseG1GC", "outside the model"},
      {"-XX:+UseParNewGC", "outside the model"},
      {"-XX:+UseConcMarkSweepGC", "outside the model"},
      {"-XX:+UseTLAB -XX:TLABSize=1M", "outside the model"},
      {"-XX:-UseCompressedOops", "outside the model"},
      {"-XX:+UseCompactObjectHeaders", "outside the model", "hotspot-25"},
      {"-XX:ObjectAlignmentInBytes=16", "outside the model"},
      {"-Xms10M -Xmx20M", "fixed size"},
      {"-Xms40M", "add -Xmx40M"},
      {"-Xmx20", "from 2M to 31G"},
      {"-Xmx32G", "from 2M to 31G"},
      {"-Xmx99999999999999999999G", "from 2M to 31G"},
      {"+XX:UseSerialGC", "the right spelling is -XX:+UseSerialGC"},
      {"-Xlog:gc+XX:UseG1GC", "the right spelling is -XX:+UseG1GC"},
      {"java Xmx40M Main", "the right spelling is -Xmx40M"},
      {"java Main -Xmx40M", "put this flag before it"},
      {"java $JAVA_OPTS Main", "expected a flag"},
      {"-XX:LogFile= -Xmx40M", "expected a value"},
      {"-Xmx40M (-Xmn8M)", "would be ignored"},
      {"-Xmx40M (a remark -Xmn8M", "<flags>:1:9: this remark has no closing bracket"},
  };
  for (const Row& row : rows) {
    EXPECT_TRUE(says(refusal_of([&] { settings_of(row.typed, row.policy); }), row.result))
        << row.typed;
  }
}

TEST(Flags, OverridesReplaceOnlyWhatTheyGive) {
  Settings unused;
  const Overrides built_in = apply_flags("-XX:MaxTenuringThreshold=15 -XX:SurvivorRatio=8", unused);
  Settings settings = settings_of(
      "-Xmx40M -Xmn8M -XX:SurvivorRatio=2 -XX:+NeverTenure -XX:PromotedPadding=1", "hotspot-17");
  built_in.apply_to(settings);
  EXPECT_EQ(format_flags(settings),
            "-Xms40M -Xmx40M -Xmn8M -XX:SurvivorRatio=8 -XX:PromotedPadding=1");

  Settings textbook{.policy = parse_policy("textbook")};
  EXPECT_THROW(apply_flags("-XX:PromotedPadding=1", unused).apply_to(textbook), InputError);
  EXPECT_THROW(apply_flags("-XX:MaxTenuringThreshold=16", unused).apply_to(textbook), InputError);
  settings.heap = Capacities{4096, 512, 32768};
  EXPECT_THROW(built_in.apply_to(settings), InputError);
}

TEST(Flags, ARefusalChangesNothing) {
  Settings settings;
  EXPECT_THROW(apply_flags("-XX:MaxTenuringThreshold=1 -Xms4M", settings), InputError);
  EXPECT_TRUE(settings == Settings{});
}

}  // namespace
}  // namespace tenure

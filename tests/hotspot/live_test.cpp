#include <fmt/format.h>

#include "shell.hpp"

namespace tenure::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class LiveJvm : public Shell {
 protected:
  void SetUp() override {
    if (jdk() == 0) GTEST_SKIP() << "needs a JDK";
  }
};

TEST_F(LiveJvm, follows_the_model_on_generated_scenarios) {
  expect_exit(0, "tenure check --subject hotspot --seed 1 --cases 25", "PASSED 25 cases");
}

TEST_F(LiveJvm, parallel_follows_its_own_policy_and_not_serials) {
  expect_exit(0, "tenure check --subject hotspot-parallel --seed 1 --cases 10", "PASSED 10 cases");
  expect_exit(1, "tenure check corpus/examples/eden-first.gc --subject hotspot-parallel", "FAILED");
  expect_exit(2, "tenure check --policy parallel-8", "only the Serial and textbook policies");
}

TEST_F(LiveJvm, parallel_is_followed_until_it_resizes) {
  write("s.gc", "policy parallel-" + std::to_string(jdk()) +
                    "\nresident 655360\nrepeat 14 {\nnew byte[3M]\n}\n");
  expect_exit(0, "tenure check s.gc --subject hotspot-parallel",
              "not checked: the policy in 4 steps");
  expect_exit(2, "tenure run s.gc --subject hotspot-parallel --log | tenure verify s.gc -",
              "the log agrees until step 11");
}

TEST_F(LiveJvm, logs_what_the_model_logs_whatever_the_environment_says) {
  write("s.gc",
        "flags -XX:MarkSweepAlwaysCompactCount=3\nresident 700008\n"
        "a = new byte[2M]\nb = new object(refs=3, bytes=5)\nb[2] = a\nrepeat 3 {\nnew byte[5M]\n}\n"
        "gc full\nnew byte[20M]\n");
  expect_exit(0, fmt::format("JAVA_TOOL_OPTIONS=-Xbad _JAVA_OPTIONS=-XX:+UseG1GC "
                             "tenure run s.gc --log --subject hotspot >jvm.jsonl && "
                             "tenure run s.gc --log --policy hotspot-{} | cmp - jvm.jsonl",
                             jdk()));
}

TEST_F(LiveJvm, keeps_an_age_through_a_full_collection_for_a_hash_or_a_lock) {
  write("s.gc",
        "plain = new object()\nhashed = new object()\nlocked = new object()\n"
        "hash hashed\nlock locked\nnew byte[5M]\nnew byte[5M]\ngc full\n"
        "expect plain age 0\nexpect hashed age 1\nexpect locked age 1\n");
  expect_exit(0, "tenure check s.gc --subject hotspot");
}

TEST_F(LiveJvm, disagrees_with_the_textbook) {
  write("s.gc", "a = new byte[1K]\ngc full\n");
  expect_exit(1, "tenure check s.gc --subject hotspot --policy textbook", "FAILED");
}

TEST_F(LiveJvm, has_the_tlabs_of_its_own_jdk) {
  write("s.gc", "flags -XX:+UseTLAB\nstartup 1K\nnew byte[167500]\nnew byte[1K]\n");
  expect_exit(0, "tenure check s.gc --subject hotspot");
  expect_exit(0, "tenure check s.gc --subject hotspot-parallel");
  expect_exit(
      1,
      fmt::format("tenure check s.gc --subject hotspot --policy hotspot-{}", jdk() == 11 ? 17 : 11),
      "tlab: ");
}

TEST_F(LiveJvm, refuses_what_it_cannot_do) {
  for (const auto& [scenario, words] : {
           std::pair{"gc minor", "cannot be asked for a minor collection"},
           {"heap eden=4K survivor=512 old=32K", "cannot be given a `heap` line"},
           {"flags -Xmx20M -Xmn256K", "could not open a heap"},
           {"flags -XX:MarkSweepAlwaysCompactCount=1000", "at most 200"},
           {"policy textbook\nflags -XX:-HandlePromotionFailure", "Unrecognized VM option"},
       }) {
    write("s.gc", scenario);
    expect_exit(2, "tenure check s.gc --subject hotspot", words);
  }
  EXPECT_THAT(run("ls").output, Not(HasSubstr("hs_err")));
}

TEST_F(LiveJvm, one_that_is_missing_unknown_or_does_not_start_is_bad_input) {
  expect_exit(2, "tenure check --subject hotspot:corpus", "no JDK in corpus");
  expect_exit(2, "JAVA_HOME=corpus tenure check --subject hotspot-g1", "(JAVA_HOME)");
  expect_exit(2, "JAVA_HOME= PATH=corpus '" TENURE_PROGRAM "' check --subject hotspot",
              "no JDK found");
  const std::string check = " tenure check --subject 'hotspot:" TEST_LIBRARIES "/fake_jdk'";
  expect_exit(2, "FAKE_RELEASE=19.0.2+7" + check, "JDK 19");
  expect_exit(2, "FAKE_RELEASE=24.80-b11" + check, "JDK 7");
  for (const char* failure : {"return", "exit", "abort"}) {
    expect_exit(2, fmt::format("FAKE_RELEASE=17.0.1 FAKE_FAILURE={}{}", failure, check),
                "the JVM did not start:\nmy last words");
  }
}

TEST_F(LiveJvm, g1_is_safe_and_collects_by_itself) {
  const Ran ran = run("tenure check --subject hotspot-g1 --seed 1 --cases 8");
  EXPECT_EQ(ran.status, 0) << ran.output;
  EXPECT_THAT(ran.output, testing::ContainsRegex("[(][1-9][0-9,]* started by the subject"));
}

TEST_F(LiveJvm, g1_with_a_dropped_root_is_caught) {
  write("s.gc", "a = new byte[8]\nrepeat 300 {\nnew byte[100K]\n}\n");
  expect_exit(0, "tenure check s.gc --subject hotspot-g1");
  expect_exit(1, "tenure check s.gc --subject '" TEST_LIBRARIES "/libdropped_root.so'",
              "variable a");
}

}  // namespace
}  // namespace tenure::test

#include <fmt/format.h>

#include "shell.hpp"
#include "tenure/properties/search/files.hpp"

namespace tenure::test {
namespace {

using Differences = Shell;

TEST_F(Differences, each_holds_under_its_own_policy_and_fails_under_the_other) {
  expect_exit(0, "tenure check corpus/differences");
  for (const auto& [folder, other] :
       {std::pair{"textbook", "textbook"}, {"jdk-25", "hotspot-25"}}) {
    const auto files = scenario_files({fmt::format("corpus/differences/{}", folder)});
    EXPECT_FALSE(files.empty());
    for (const std::filesystem::path& file : files) {
      expect_exit(1, fmt::format("tenure check {} --policy {}", file.string(), other),
                  "expect lines hold");
    }
  }
}

TEST_F(Differences, each_holds_on_a_live_jvm) {
  const int version = jdk();
  if (version < 11 || version > 21) GTEST_SKIP() << "needs JDK 11, 17 or 21";
  expect_exit(0,
              fmt::format("tenure check corpus/differences --subject hotspot --policy hotspot-{}",
                          version));
}

}  // namespace
}  // namespace tenure::test

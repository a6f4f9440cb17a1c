#include <fmt/format.h>

#include <fstream>
#include <regex>
#include <set>

#include "shell.hpp"
#include "tenure/properties/search/files.hpp"

namespace tenure::test {
namespace {

// What one cell of the manual's table says of one policy.
struct Cell {
  std::string file;
  std::string subject;
  std::string policy;
  int jdk;
  bool holds;
};

class Differences : public Shell {
 protected:
  // A cell has parts such as "Yes", "no on 25" and "Yes on 8 to 21".
  [[nodiscard]] static std::vector<Cell> cells() {
    const std::regex row(R"(\|[^|]*\|(.*)\|(.*)\|(.*)\|(.*)\| \[.*\.\./(.*/collectors/.*gc)\) \|)");
    const std::regex part(R"((?:^|;) (yes|no)\b(?: on (\d+)(?: to (\d+))?)?)", std::regex::icase);
    constexpr std::array<std::pair<const char*, const char*>, 4> columns{
        {{"", "textbook"},
         {"hotspot", "hotspot"},
         {"hotspot-parallel", "parallel"},
         {"hotspot-g1", "g1"}}};
    std::vector<Cell> found;
    std::ifstream manual("docs/hotspot.md");
    std::smatch texts;
    for (std::string line; getline(manual, line);) {
      if (!line.ends_with("gc) |") || !regex_match(line, texts, row)) continue;
      for (std::size_t column = 0; column < columns.size(); ++column) {
        const auto [subject, family] = columns.at(column);
        const std::string text = texts[column + 1];
        for (std::sregex_iterator said(text.begin(), text.end(), part), end; said != end; ++said) {
          const int first = (*said)[2].matched ? std::stoi((*said)[2]) : 0;
          const int last = (*said)[3].matched ? std::stoi((*said)[3]) : first;
          const bool holds = (*said)[1].length() == 3;
          if (column == 0) found.push_back({texts[5], subject, family, 0, holds});
          for (const int jdk : {8, 11, 17, 21, 25}) {
            if (column != 0 && (first == 0 || (jdk >= first && jdk <= last)))
              found.push_back({texts[5], subject, fmt::format("{}-{}", family, jdk), jdk, holds});
          }
        }
      }
    }
    return found;
  }
};

TEST_F(Differences, the_manuals_table_is_what_each_policy_says) {
  std::set<std::string> files;
  for (const Cell& cell : cells()) {
    files.insert(cell.file);
    const Ran ran = run(fmt::format("tenure run {} --policy {}", cell.file, cell.policy));
    // G1's forecast may be in doubt, and then only a live JVM shows it.
    if (ran.output.find("it depends on timing") != std::string::npos) continue;
    EXPECT_EQ(ran.status, cell.holds ? 0 : 1) << cell.file << ran.output;
  }
  EXPECT_EQ(files.size(), scenario_files({"corpus/collectors"}).size());
}

TEST_F(Differences, the_manuals_table_is_what_a_live_jvm_does) {
  const int version = jdk();
  if (version == 0) GTEST_SKIP() << "needs a JDK";
  for (const Cell& cell : cells()) {
    if (cell.jdk != version || cell.policy == "g1-8") continue;  // which shows no spaces
    expect_exit(
        cell.holds ? 0 : 1,
        fmt::format("tenure run {} --subject {} --policy {}", cell.file, cell.subject, cell.policy),
        cell.holds ? "" : "expect lines hold");
  }
}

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

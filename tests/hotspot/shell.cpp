#include "shell.hpp"

#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tenure/properties/search/counterexample.hpp"
#include "tenure/properties/search/files.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure::test {

namespace fs = std::filesystem;

Shell::Shell() : folder_(fs::temp_directory_path() / fmt::format("tenure-hotspot-{}", getpid())) {
  fs::remove_all(folder_);
  fs::create_directory(folder_);
  fs::create_directory_symlink(fs::absolute("corpus"), folder_ / "corpus");
}

Shell::~Shell() { fs::remove_all(folder_); }

Ran Shell::run(const std::string& command) const {
  const std::string line =
      fmt::format("cd {} && PATH={}:${{JAVA_HOME:+$JAVA_HOME/bin:}}$PATH && ({}) >.output 2>&1",
                  shell_quoted(folder_.string()),
                  shell_quoted(fs::path(TENURE_PROGRAM).parent_path().string()), command);
  const int status = std::system(line.c_str());
  return {WEXITSTATUS(status), read_source(folder_ / ".output").text};
}

void Shell::write(const std::string& name, const std::string& text) const {
  write_file(folder_ / name, text);
}

void Shell::expect_exit(int status, const std::string& command, const std::string& words) const {
  const Ran ran = run(command);
  EXPECT_EQ(ran.status, status) << command << '\n' << ran.output;
  EXPECT_THAT(ran.output, testing::HasSubstr(words)) << command;
}

int Shell::jdk() const {
  const Ran ran = run("tenure subjects | sed -n 's/^hotspot .*policy hotspot-//p'");
  return std::atoi(ran.output.c_str());
}

}  // namespace tenure::test

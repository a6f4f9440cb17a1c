// Runs commands as a user would, each test in a folder of its own.
#pragma once

#include <gmock/gmock.h>

#include <filesystem>
#include <string>

namespace tenure::test {

struct Ran {
  int status;
  std::string output;  // standard error too
};

class Shell : public testing::Test {
 protected:
  Shell();
  ~Shell() override;

  // `tenure` is on PATH, and corpus/ is in the folder.
  [[nodiscard]] Ran run(const std::string& command) const;
  void write(const std::string& name, const std::string& text) const;

  void expect_exit(int status, const std::string& command, const std::string& words = "") const;

  // The version of the JDK that `--subject hotspot` finds, or 0.
  [[nodiscard]] int jdk() const;

  std::filesystem::path folder_;
};

}  // namespace tenure::test

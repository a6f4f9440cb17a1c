// The commands. Each returns its exit status, or throws InputError for status 2.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace tenure::cli {

constexpr int exit_holds = 0;
constexpr int exit_violation = 1;
constexpr int exit_bad_input = 2;
constexpr int exit_interrupted = 130;

using Seconds = std::chrono::duration<double>;

// What several commands take.
struct Common {
  std::string program;  // as it was typed, for the commands that we print
  std::optional<std::string> policy;
  std::optional<std::string> subject;
  bool sanitized = false;
  std::optional<Seconds> timeout;
  std::optional<Seconds> shrink_time;
  std::optional<std::string> html;
  std::vector<std::string> without;
  std::vector<std::string> ignored;
};

struct CheckArguments {
  std::vector<std::string> paths;
  std::optional<std::uint64_t> seed;
  std::optional<std::size_t> exhaustive;
  std::optional<std::uint64_t> cases;
  std::optional<std::uint64_t> repeat;
  std::optional<Seconds> time;
  std::optional<unsigned> jobs;
  std::string heaps = "mixed";
  std::optional<std::uint64_t> max_object_size;
  std::string save = "counterexamples";
  std::optional<std::string> known;
  std::optional<std::string> junit;
  bool json = false;
};
int check(const Common& common, const CheckArguments& arguments);

struct ShrinkArguments {
  std::string file;
  std::optional<std::string> output;
  unsigned jobs = 1;
};
int shrink(const Common& common, const ShrinkArguments& arguments);

struct RunArguments {
  std::string file;
  bool log = false;
  bool all = false;
  bool json = false;
  std::optional<std::string> why;
};
int run(const Common& common, const RunArguments& arguments);

struct VerifyArguments {
  std::string file;
  std::string log;
};
int verify(const Common& common, const VerifyArguments& arguments);

struct FuzzArguments {
  std::string directory;
  std::optional<Seconds> time;
  unsigned jobs = 1;
  std::optional<std::uint64_t> seed;
  bool status = false;
  bool minimize = false;
  std::vector<std::string> merge;
  std::optional<std::string> print;
};
int fuzz(const Common& common, const FuzzArguments& arguments);

struct ExportArguments {
  std::string file;
  std::string language;
  std::optional<Seconds> time;
  std::string output = "-";
};
int export_scenario(const Common& common, const ExportArguments& arguments);

struct DebugArguments {
  std::string file;
  std::vector<std::string> gdb_arguments;
};
int debug(const Common& common, const DebugArguments& arguments);

int prove(const Common& common, std::size_t most_objects);

int subjects();

}  // namespace tenure::cli

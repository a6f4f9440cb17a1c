// From the text after --subject to the program and the library that run it.
#pragma once

#include <chrono>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "tenure/subject.h"

namespace tenure {

// The adapter that speaks to drivers. Its argument is a driver's file, and a line for the
// interpreter.
constexpr std::string_view driver_host = "driver-host.so";

struct SubjectSpec {
  std::string name;  // as the user gave it
  std::filesystem::path program;
  std::filesystem::path library;  // empty when the subject is linked into the program
  std::string argument;
  bool sanitized = false;
  // How long one step may take, in place of the default.
  std::optional<std::chrono::duration<double>> timeout = std::nullopt;
  bool may_dump_core = false;  // as far as the user's own limit allows

  // Empty for an adapter.
  [[nodiscard]] std::filesystem::path driver() const {
    return library.filename() == driver_host ? argument.substr(0, argument.find('\n')) : "";
  }
  // Whether `program` is a libFuzzer binary.
  [[nodiscard]] bool runs_in_fuzzer() const { return program.filename() != "tenure-worker"; }
  // What tells `program` which subject to load, and its sanitizers how to report, as NAME=VALUE.
  [[nodiscard]] std::vector<std::string> environment() const;
};

// `heap`, `heap:POLICY`, `python`, `./libmine.so`, `./mine.py` and so on. With `sanitized`, its
// build with sanitizers, and it is an error to have none. All of these throw InputError.
SubjectSpec find_subject(const std::string& name, bool sanitized = false);
bool has_sanitized_build(const std::string& name);

// What a fuzzer runs: the sanitized build, or else the subject in the explorer. That is a libFuzzer
// binary with no sanitizer, which takes the subject's build with coverage alone if it has one.
SubjectSpec find_fuzzed(const std::string& name);
// The explorer, if it is not what find_fuzzed() gives, and `name` is not itself a sanitized build.
std::optional<SubjectSpec> find_explorer(const std::string& name);

// The subjects that came with this build, with the planted faults last.
std::vector<std::string> subject_names();

// Where the workers and subjects are: ../lib/tenure from the running program, or $TENURE_HOME.
std::filesystem::path libexec_directory();

// In a worker or fuzzer: the subject that the environment names, or else the one linked in.
// Throws InputError.
using Describe = const tenure_subject* (*)(const char* argument);
const tenure_subject* load_subject(Describe linked_in = nullptr);
// Into this process, where a crash of the subject is ours too. Throws InputError.
const tenure_subject* load_library(const SubjectSpec& spec);

}  // namespace tenure

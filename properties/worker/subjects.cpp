#include "tenure/properties/worker/subjects.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <set>

#include "tenure/scenario/input_error.hpp"

namespace tenure {
namespace {

namespace fs = std::filesystem;

constexpr const char* library_variable = "TENURE_SUBJECT_LIBRARY";
constexpr const char* argument_variable = "TENURE_SUBJECT_ARGUMENT";
constexpr std::string_view sanitized_suffix = ".sanitized.so";

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// The last mention of an option wins. A report that did not end the process would be a false pass.
std::string sanitizer_options(const char* name, std::string_view defaults) {
  return fmt::format(
      "{}={}:abort_on_error=1:color=never:handle_segv=0:handle_sigbus=0:handle_sigfpe=0:"
      "handle_sigill=0:handle_sigtrap=0:handle_abort=0:{}:halt_on_error=1",
      name, defaults, variable(name));
}

// A subject may keep its argument.
const char* lasting(const std::string& argument) {
  static std::set<std::string> arguments;
  return arguments.insert(argument).first->c_str();
}

std::vector<std::string> libraries_in(const fs::path& folder, const std::string& prefix) {
  std::vector<std::string> names;
  std::error_code absent;
  for (const fs::path& path : fs::directory_iterator(folder, absent)) {
    if (path.extension() == ".so" && !path.stem().has_extension()) {
      names.push_back(prefix + path.stem().string());
    }
  }
  std::ranges::sort(names);
  return names;
}

SubjectSpec locate(const std::string& name) {
  if (fs::is_regular_file(name) && (name.find('/') != std::string::npos || name.ends_with(".so"))) {
    return {.name = name, .library = fs::absolute(name)};
  }
  const std::size_t colon = name.find(':');
  const std::string head = name.substr(0, colon);
  const std::string tail = colon == std::string::npos ? "" : name.substr(colon + 1);
  if (head.find('/') != std::string::npos || head.ends_with(".so")) {
    if (!fs::is_regular_file(head)) throw InputError(fmt::format("subject {}: no such file", head));
    return {.name = name, .library = fs::absolute(head), .argument = tail};
  }
  const bool fault = head == "fault";
  const fs::path library =
      libexec_directory() / (fault ? "faults/" + tail + ".so" : "subjects/" + head + ".so");
  if (!fs::exists(library) && (head == "hotspot" || head == "hotspot-g1")) {
    throw InputError(fmt::format(
        "subject {} is missing, since Tenure was built without a JDK: install one (on Debian, "
        "openjdk-17-jdk-headless) and build again",
        head));
  }
  if (!fs::exists(library)) {
    throw InputError(fmt::format(
        "unknown subject '{}': `tenure subjects` lists those at hand, and an adapter of your own "
        "goes by its path, as in ./libmine.so",
        name));
  }
  return {.name = name, .library = library, .argument = fault ? "" : tail};
}

bool calls_sanitizer(const fs::path& library) {
  std::ifstream file(library, std::ios::binary);
  for (std::string symbol; std::getline(file, symbol, '\0');) {
    if (symbol == "__asan_init" || symbol.starts_with("__ubsan_handle_")) return true;
  }
  return false;
}

// With the library's twin of that suffix, if it has one. The built-in heap is linked in.
SubjectSpec in_fuzzer(SubjectSpec spec, const char* program, std::string_view suffix) {
  spec.program = libexec_directory() / program;
  const fs::path twin = fs::path(spec.library).replace_extension(suffix);
  if (spec.library == libexec_directory() / "subjects" / "heap.so") {
    spec.library.clear();
  } else if (fs::exists(twin)) {
    spec.library = twin;
  }
  return spec;
}

bool is_named_sanitized(const fs::path& library) {
  return library.extension() == ".fuzzer" || library.string().ends_with(sanitized_suffix);
}

std::optional<SubjectSpec> sanitized_build_of(SubjectSpec spec) {
  spec.sanitized = true;
  spec.program = fs::path(spec.library).replace_extension(".fuzzer");
  if (fs::exists(spec.program)) {
    spec.library.clear();
    return spec;
  }
  spec = in_fuzzer(std::move(spec), "tenure-fuzzer", sanitized_suffix);
  if (spec.library.empty() || is_named_sanitized(spec.library) || calls_sanitizer(spec.library))
    return spec;
  return std::nullopt;
}

SubjectSpec with_program_present(SubjectSpec spec) {
  if (fs::exists(spec.program)) return spec;
  throw InputError(fmt::format("{} is missing{}", spec.program.string(),
                               spec.runs_in_fuzzer() ? ": it is built only with Clang" : ""));
}

SubjectSpec in_explorer(const std::string& name) {
  return with_program_present(in_fuzzer(locate(name), "tenure-explorer", ".coverage.so"));
}

}  // namespace

std::vector<std::string> SubjectSpec::environment() const {
  return {fmt::format("{}={}", library_variable, library.string()),
          fmt::format("{}={}", argument_variable, argument),
          sanitizer_options("ASAN_OPTIONS",
                            "symbolize=0:detect_leaks=1:leak_check_at_exit=0:malloc_context_size=8:"
                            "allocator_may_return_null=1:detect_stack_use_after_return=0"),
          sanitizer_options("UBSAN_OPTIONS", "")};
}

fs::path libexec_directory() {
  if (const std::string home = variable("TENURE_HOME"); !home.empty()) return home;
  return fs::read_symlink("/proc/self/exe").parent_path().parent_path() / "lib" / "tenure";
}

SubjectSpec find_subject(const std::string& name, bool sanitized) {
  SubjectSpec spec = locate(name);
  spec.program = libexec_directory() / "tenure-worker";
  if (!sanitized && !is_named_sanitized(spec.library)) return with_program_present(spec);
  if (const auto build = sanitized_build_of(spec)) return with_program_present(*build);
  throw InputError(fmt::format(
      "subject {0} has no sanitized build, so --sanitized would check nothing more: build "
      "{1}.fuzzer with tenure_add_subject(), or {1}{2} with -fsanitize=address,undefined",
      name, spec.library.stem().string(), sanitized_suffix));
}

bool has_sanitized_build(const std::string& name) {
  const std::optional<SubjectSpec> build = sanitized_build_of(locate(name));
  return build && fs::exists(build->program);
}

SubjectSpec find_fuzzed(const std::string& name) {
  return has_sanitized_build(name) ? find_subject(name, true) : in_explorer(name);
}

std::optional<SubjectSpec> find_explorer(const std::string& name) {
  if (!has_sanitized_build(name) || find_subject(name).sanitized) return std::nullopt;
  return in_explorer(name);
}

std::vector<std::string> subject_names() {
  std::vector<std::string> names = libraries_in(libexec_directory() / "subjects", "");
  std::stable_partition(names.begin(), names.end(),
                        [](const std::string& name) { return name == "heap"; });
  for (std::string& fault : libraries_in(libexec_directory() / "faults", "fault:")) {
    names.push_back(std::move(fault));
  }
  return names;
}

const tenure_subject* load_subject(Describe linked_in) {
  const SubjectSpec spec{.library = variable(library_variable),
                         .argument = variable(argument_variable)};
  if (!spec.library.empty() || linked_in == nullptr) return load_library(spec);
  return linked_in(lasting(spec.argument));
}

const tenure_subject* load_library(const SubjectSpec& spec) {
  const std::string path = spec.library;
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) {
    const std::string why = dlerror();
    const bool instrumented = why.find("san_") != std::string::npos;
    throw InputError(
        fmt::format("cannot load the subject: {}{}", why,
                    instrumented ? " (it was built with sanitizers: add --sanitized)" : ""));
  }
  const auto describe = reinterpret_cast<Describe>(dlsym(library, "tenure_describe"));
  if (describe == nullptr) {
    throw InputError(
        fmt::format("{} lacks the function tenure_describe(), which every subject needs", path));
  }
  return describe(lasting(spec.argument));
}

}  // namespace tenure

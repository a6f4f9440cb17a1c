#include "tenure/properties/worker/subjects.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <map>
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

// What came with this build, by name. A library's twins and a linter's settings have two dots.
std::map<std::string, fs::path> shipped_in(const char* folder) {
  std::map<std::string, fs::path> files;
  std::error_code absent;
  for (const fs::path& path : fs::directory_iterator(libexec_directory() / folder, absent)) {
    if (std::ranges::count(path.filename().native(), '.') == 1) files.emplace(path.stem(), path);
  }
  return files;
}

// A driver is text, and an adapter is not.
SubjectSpec in_file(const std::string& name, const fs::path& file, const std::string& argument) {
  if (file.extension() == ".so" || std::ifstream(file).get() == '\x7f')
    return {.name = name, .library = fs::absolute(file), .argument = argument};
  return {.name = name,
          .library = libexec_directory() / driver_host,
          .argument = fs::absolute(file).string() + '\n' + argument};
}

SubjectSpec locate(const std::string& name) {
  const auto is_path = [](const std::string& text) {
    return text.find_first_of("/.") != std::string::npos;
  };
  if (is_path(name) && fs::is_regular_file(name)) return in_file(name, name, "");
  const std::size_t colon = name.find(':');
  const std::string head = name.substr(0, colon);
  const std::string tail = colon == std::string::npos ? "" : name.substr(colon + 1);
  if (is_path(head)) {
    if (!fs::is_regular_file(head)) throw InputError(fmt::format("subject {}: no such file", head));
    return in_file(name, head, tail);
  }
  if (const auto drivers = shipped_in("drivers"); drivers.contains(head))
    return in_file(name, drivers.at(head), tail);
  const bool fault = head == "fault";
  const fs::path library =
      libexec_directory() / (fault ? "faults/" + tail + ".so" : "subjects/" + head + ".so");
  if (!fs::exists(library) &&
      (head == "hotspot" || head == "hotspot-parallel" || head == "hotspot-g1")) {
    throw InputError(fmt::format(
        "subject {} is missing, since Tenure was built without a JDK: install one (on Debian, "
        "openjdk-17-jdk-headless) and build again",
        head));
  }
  if (!fs::exists(library)) {
    throw InputError(
        fmt::format("unknown subject '{}': `tenure subjects` lists those at hand, and an adapter "
                    "or a driver of your own goes by its path, as in ./libmine.so",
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
  std::vector<std::string> names{"heap"};
  for (const auto& [folder, prefix] :
       {std::pair{"subjects", ""}, {"drivers", ""}, {"faults", "fault:"}}) {
    for (const auto& [name, file] : shipped_in(folder)) {
      if (name != "heap") names.push_back(prefix + name);
    }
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

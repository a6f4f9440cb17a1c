#include "tenure/hotspot/jdk.hpp"

#include <dlfcn.h>
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <sstream>

#include "tenure/hotspot/refusal.hpp"
#include "tenure/hotspot/vm_structs.hpp"

namespace tenure::hotspot {
namespace {

namespace fs = std::filesystem;

constexpr std::array known_versions{8, 11, 17, 21, 25};

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

fs::path home_on_path() {
  std::istringstream folders(variable("PATH"));
  for (std::string folder; std::getline(folders, folder, ':');) {
    const fs::path java = fs::path(folder) / "java";
    if (access(java.c_str(), X_OK) == 0) return fs::canonical(java).parent_path().parent_path();
  }
  throw Refusal(
      "no JDK found: JAVA_HOME is not set and there is no java on PATH. Install one (on Debian, "
      "openjdk-17-jdk-headless), or name one after a colon, as in hotspot:/path/to/jdk");
}

fs::path libjvm_in(const fs::path& home, std::string_view origin) {
  // JDK 9 and later, the same in a conda prefix, JDK 8, and its JRE.
  for (const char* folder : {"lib", "lib/jvm/lib", "jre/lib/amd64", "lib/amd64"}) {
    fs::path library = home / folder / "server/libjvm.so";
    if (access(library.c_str(), F_OK) == 0) return library;
  }
  throw Refusal(
      fmt::format("no JDK in {}{}: it has no lib/server/libjvm.so", home.string(), origin));
}

fs::path find_libjvm(const std::string& directory) {
  if (!directory.empty()) return libjvm_in(directory, "");
  const std::string home = variable("JAVA_HOME");
  if (!home.empty()) return libjvm_in(home, " (JAVA_HOME)");
  return libjvm_in(home_on_path(), " (the java on PATH)");
}

// HotSpot had numbers of its own until JDK 9: 25.472-b08 is JDK 8, and 25.0.2+10 is JDK 25.
int version_of(const std::string& release) {
  const int major = std::atoi(release.c_str());
  const std::size_t suffix = release.find_first_not_of("0123456789.");
  const bool old_style = std::ranges::count(release.substr(0, suffix), '.') == 1;
  return old_style ? major - 17 : major;
}

}  // namespace

Jdk load_jdk(const std::string& directory) {
  const fs::path path = find_libjvm(directory);
  void* libjvm = dlopen(path.c_str(), RTLD_LAZY | RTLD_GLOBAL);
  if (libjvm == nullptr) throw Refusal(fmt::format("cannot load the JVM: {}", dlerror()));

  // Not every JDK has a `release` file, but the library knows.
  const std::string release =
      read<const char*>(find_field(libjvm, {"Abstract_VM_Version::_s_vm_release"}));
  const int version = version_of(release);
  if (std::ranges::count(known_versions, version) == 0) {
    throw Refusal(fmt::format("{} is of JDK {} ({}), and the known versions are {}", path.string(),
                              version, release, fmt::join(known_versions, ", ")));
  }
  int update = 0;
  std::istringstream(release.substr(0, release.find_first_of("+-"))).ignore(5) >> update;
  return {libjvm, version, update};
}

}  // namespace tenure::hotspot

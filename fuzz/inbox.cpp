#include "tenure/fuzz/inbox.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cinttypes>
#include <climits>
#include <cstdio>

namespace tenure::fuzz {

namespace fs = std::filesystem;

// A name that starts with a dot is no input: it is a draft, or the mark of a kind that was seen.
void Inbox::post(const char* kind, std::uint64_t variant, std::string_view input) const noexcept {
  std::array<char, PATH_MAX> path{};
  std::array<char, PATH_MAX> hidden{};
  std::snprintf(path.data(), path.size(), "%s/%s-%" PRIx64, folder_.c_str(), kind, variant);
  std::snprintf(hidden.data(), hidden.size(), "%s/.%s-%" PRIx64, folder_.c_str(), kind, variant);
  if (access(path.data(), F_OK) == 0 || access(hidden.data(), F_OK) == 0) return;

  std::snprintf(hidden.data(), hidden.size(), "%s/.draft-%d", folder_.c_str(), getpid());
  const int file = open(hidden.data(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  if (file < 0) return;
  const bool whole = write(file, input.data(), input.size()) == static_cast<ssize_t>(input.size());
  close(file);
  if (!whole || rename(hidden.data(), path.data()) != 0) unlink(hidden.data());
}

std::vector<fs::path> Inbox::waiting() const {
  std::vector<fs::path> inputs;
  std::error_code absent;
  for (const fs::path& path : fs::directory_iterator(folder_, absent)) {
    if (!path.filename().string().starts_with('.')) inputs.push_back(path);
  }
  std::ranges::sort(inputs);
  return inputs;
}

void Inbox::done(const fs::path& input, bool enough) {
  if (enough) {
    fs::rename(input, input.parent_path() / ("." + input.filename().string()));
  } else {
    fs::remove(input);
  }
}

void Inbox::reset() const {
  for (const fs::path& path : fs::directory_iterator(folder_)) {
    if (path.filename().string().starts_with('.')) fs::remove(path);
  }
}

}  // namespace tenure::fuzz

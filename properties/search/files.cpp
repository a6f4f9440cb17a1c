#include "tenure/properties/search/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cstring>
#include <set>

#include "tenure/scenario/input_error.hpp"
#include "tenure/scenario/text/characters.hpp"

namespace tenure {

namespace fs = std::filesystem;

void write_file(const fs::path& path, std::string_view content) {
  // A device or a pipe, such as /dev/stdout, is written to and never replaced.
  std::error_code absent;
  const bool in_place = fs::is_other(path, absent) || fs::is_symlink(path, absent);
  const fs::path draft =
      in_place
          ? path
          : path.parent_path() / fmt::format(".{}.{}.part", path.filename().string(), getpid());
  const int file = open(draft.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
  bool written = file >= 0;
  while (written && !content.empty()) {
    const ssize_t count = write(file, content.data(), content.size());
    written = count >= 0;
    if (written) content.remove_prefix(count);
  }
  written = written && (in_place || (fsync(file) == 0 && rename(draft.c_str(), path.c_str()) == 0));
  const int error = errno;
  if (file >= 0) close(file);
  if (written) return;
  if (!in_place) unlink(draft.c_str());
  throw InputError(fmt::format("cannot write {}: {}", path.string(), std::strerror(error)));
}

bool is_draft(const fs::path& path) {
  const std::string process = path.stem().extension();
  return path.filename().string().starts_with('.') && path.extension() == ".part" &&
         process.size() > 1 && std::ranges::all_of(process.substr(1), text::is_digit) &&
         fs::is_regular_file(path);
}

std::vector<fs::path> scenario_files(const std::vector<std::string>& paths) {
  std::vector<fs::path> files;
  for (const std::string& path : paths) {
    if (!fs::is_directory(path)) {
      files.emplace_back(path);
      continue;
    }
    const auto first = static_cast<std::ptrdiff_t>(files.size());
    std::set<fs::path> entered{fs::canonical(path)};
    for (fs::recursive_directory_iterator
             entry(path, fs::directory_options::follow_directory_symlink),
         end;
         entry != end; ++entry) {
      const fs::path& file = entry->path();
      if (entry->is_directory()) {
        if (!entered.insert(fs::canonical(file)).second) entry.disable_recursion_pending();
      } else if (file.extension() == ".gc" && !file.filename().string().starts_with('.')) {
        files.push_back(file);
      }
    }
    std::sort(files.begin() + first, files.end());
  }
  return files;
}

}  // namespace tenure

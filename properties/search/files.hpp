// Writing a file whole, and finding the scenarios under a path. Each throws InputError.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

namespace tenure {

// The file is whole or it is untouched, whatever happens meanwhile.
void write_file(const std::filesystem::path& path, std::string_view content);
// Whether write_file() left this behind when it was killed.
bool is_draft(const std::filesystem::path& path);

// The .gc files at or under each path, in order. A linked folder is entered once.
std::vector<std::filesystem::path> scenario_files(const std::vector<std::string>& paths);

}  // namespace tenure

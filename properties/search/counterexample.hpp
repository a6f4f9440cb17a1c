// A finding as text, and as a file.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "tenure/properties/search/crew.hpp"
#include "tenure/properties/search/findings.hpp"
#include "tenure/properties/shrinker/shrinker.hpp"

namespace tenure {

// The broken rule, the step, expected against actual, and the model's reasons.
std::string describe(const Violation& violation, const Scenario& scenario);

// A .gc file, with the above in comments.
std::string counterexample_text(const Finding& finding, const SubjectSpec& subject);

// Named by its rule and its content, so that it overwrites no other.
std::string counterexample_name(const Finding& finding, const SubjectSpec& subject);
std::filesystem::path save_counterexample(const Finding& finding, const SubjectSpec& subject,
                                          const std::filesystem::path& folder);

// The file is whole or it is untouched, whatever happens meanwhile. Throws InputError.
void write_file(const std::filesystem::path& path, std::string_view content);
// Whether write_file() left this behind when it was killed.
bool is_draft(const std::filesystem::path& path);

// The .gc files at or under each path, in order. Throws InputError.
std::vector<std::filesystem::path> scenario_files(const std::vector<std::string>& paths);

// "--subject NAME", quoted for a shell, and "--timeout" and "--sanitized" if it takes them.
std::string subject_arguments(const SubjectSpec& subject);
std::string shell_quoted(std::string_view word);

}  // namespace tenure

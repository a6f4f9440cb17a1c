// From the command line's words to scenarios and subjects.
#pragma once

#include "tenure/cli/commands.hpp"
#include "tenure/properties/search/ingredients.hpp"
#include "tenure/properties/search/scenario_file.hpp"

namespace tenure::cli {

std::optional<Policy> policy_of(const Common& common);
Ingredients without_of(const Common& common);

// The policy is that of --policy, or else the file's, or else the subject's.
ScenarioFile load_scenario(const std::string& path, const Common& common,
                           const Profile& profile = {});

// Whether the file is in a fuzzer's binary form. Such a file may have any name.
bool is_fuzzer_input(const std::filesystem::path& path);
// The scenario that the subject's fuzzer runs for it.
ScenarioFile load_fuzzer_input(const std::string& path, const Common& common, Worker& worker);

SubjectSpec subject_of(const Common& common);

// Runs a user's file, and says so if a JVM started with other than what the file asked for.
Verdict check_file(Worker& worker, const ScenarioFile& file, const std::string& log_path = "");

// Throws InputError if the file has a G1 policy, which gives too little for `what`.
void require_exact_policy(const ScenarioFile& file, std::string_view what);

// Throws InputError if writing `output` would replace one of `inputs`.
void refuse_to_overwrite(const std::optional<std::string>& output,
                         const std::vector<std::string>& inputs);

}  // namespace tenure::cli

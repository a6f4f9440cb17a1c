#include "tenure/cli/inputs.hpp"

#include "tenure/fuzz/campaign_folder.hpp"
#include "tenure/fuzz/encoding.hpp"
#include "tenure/report/output.hpp"

namespace tenure::cli {

std::optional<Policy> policy_of(const Common& common) {
  return common.policy ? std::optional(parse_policy(*common.policy)) : std::nullopt;
}

Ingredients without_of(const Common& common) {
  return parse_ingredients(fmt::to_string(fmt::join(common.without, ",")));
}

ScenarioFile load_scenario(const std::string& path, const Common& common, const Profile& profile) {
  return read_scenario_file(path, policy_of(common), profile);
}

bool is_fuzzer_input(const std::filesystem::path& path) {
  if (!is_regular_file(path) || path.extension() == ".gc" || path.extension() == ".java")
    return false;
  const std::string bytes = fuzz::read_input(path);
  const bool is_utf16 = bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF");
  return !is_utf16 && std::ranges::any_of(bytes, [](unsigned char byte) { return byte < '\t'; });
}

ScenarioFile load_fuzzer_input(const std::string& path, const Common& common, Worker& worker) {
  const Plan plan{worker.probed_profile(), policy_of(common)};
  Scenario scenario = decode(fuzz::read_input(path == "-" ? "/dev/stdin" : path));
  fuzz::fit(scenario, plan);
  return {{path, ""}, std::move(scenario), {}, true};
}

SubjectSpec subject_of(const Common& common) {
  SubjectSpec spec = find_subject(common.subject.value_or("heap"), common.sanitized);
  spec.timeout = common.timeout;
  return spec;
}

Verdict check_file(Worker& worker, const ScenarioFile& file, const std::string& log_path) {
  Verdict verdict = file.located(
      [&] { return worker.check(file.scenario, {.lenient = file.lenient, .log_path = log_path}); });
  if (const auto note = start_up_note(file, verdict)) report::say(stderr, "{}\n", *note);
  return verdict;
}

void require_exact_policy(const ScenarioFile& file, std::string_view what) {
  const Policy& policy = file.scenario.settings.policy;
  if (!is_g1(policy)) return;
  throw InputError(fmt::format(
      "{} needs a policy that says what each step does, and under {} that depends on timing: "
      "`tenure run` gives a forecast, and with `--subject hotspot-g1` what a live G1 does",
      what, policy.preset));
}

void refuse_to_overwrite(const std::optional<std::string>& output,
                         const std::vector<std::string>& inputs) {
  for (const std::string& input : inputs) {
    std::error_code absent;
    if (output && std::filesystem::equivalent(*output, input, absent)) {
      throw InputError(
          fmt::format("{} is an input of this command: name another file to write", *output));
    }
  }
}

}  // namespace tenure::cli

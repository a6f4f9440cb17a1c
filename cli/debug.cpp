#include "tenure/cli/inputs.hpp"
#include "tenure/properties/search/replay.hpp"
#include "tenure/properties/worker/debugger.hpp"
#include "tenure/report/output.hpp"

namespace tenure::cli {
namespace {

// A file that was found with sanitizers needs them.
SubjectSpec build_for(Common common, const std::string& path) {
  const auto recorded = is_fuzzer_input(path) || !std::filesystem::is_regular_file(path)
                            ? std::nullopt
                            : read_head(read_source(path));
  common.sanitized |=
      recorded && recorded->sanitized && has_sanitized_build(subject_of(common).name);
  return subject_of(common);
}

}  // namespace

// The file is checked first, which shows what to stop at.
int debug(const Common& common, const DebugArguments& arguments) {
  Worker worker(build_for(common, arguments.file));
  ScenarioFile file = is_fuzzer_input(arguments.file)
                          ? load_fuzzer_input(arguments.file, common, worker)
                          : load_scenario(arguments.file, common, worker.profile());
  const Sample sample = file.located(
      [&] { return replay_file(worker, file.scenario, read_head(file.source), file.lenient); });
  worker.restart();
  const std::optional<Violation>& violation = sample.verdict.violation;
  report::say(stdout, "{}\n",
              violation ? describe(*violation, file.scenario) : "It has passed without gdb.\n");
  std::fflush(stdout);
  const bool crashes = !violation || violation->rule == Rule::crash;
  become_gdb(worker.spec(), {file.scenario, file.lenient}, crashes, arguments.gdb_arguments);
}

}  // namespace tenure::cli

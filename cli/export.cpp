#include <fmt/format.h>

#include "tenure/adapters/driver/export/reproducer.hpp"
#include "tenure/cli/inputs.hpp"
#include "tenure/java/export/program.hpp"
#include "tenure/properties/search/files.hpp"
#include "tenure/properties/search/replay.hpp"
#include "tenure/report/output.hpp"

namespace tenure::cli {
namespace {

void deliver(const ExportArguments& arguments, const std::string& program) {
  arguments.output != "-" ? write_file(arguments.output, program)
                          : report::say(stdout, "{}", program);
}

int export_by_driver(Common common, const ExportArguments& arguments) {
  common.subject = common.subject.value_or(arguments.language);
  Worker worker(subject_of(common));
  const std::filesystem::path own = worker.spec().driver();
  if (own.empty())
    throw InputError(fmt::format("{} is no driver, so --to can only be java", *common.subject));
  if (arguments.language != own.stem() &&
      find_subject(arguments.language).driver().extension() != own.extension()) {
    throw InputError(fmt::format("{} is not written in {}", own.string(), arguments.language));
  }
  refuse_to_overwrite(arguments.output, {own});
  ScenarioFile file = load_scenario(arguments.file, common, worker.profile());
  catch_interrupts();
  const Sample sample = file.located(
      [&] { return replay_file(worker, file.scenario, read_head(file.source), file.lenient); });
  const driver::Reproducer made = driver::reproduce(file.scenario, sample.verdict.violation, worker,
                                                    arguments.time.value_or(Seconds(60)));
  deliver(arguments, made.text);
  report::say(stderr, "{}\n", made.account);
  return made.is_faithful ? exit_holds : exit_violation;
}

}  // namespace

int export_scenario(const Common& common, const ExportArguments& arguments) {
  refuse_to_overwrite(arguments.output, {arguments.file});
  if (arguments.language != "java") return export_by_driver(common, arguments);
  const ScenarioFile file = load_scenario(arguments.file, common);
  require_exact_policy(file, "export");
  const std::filesystem::path name = arguments.output != "-" ? arguments.output : "Scenario.java";
  deliver(arguments, java::write_program(file.source, file.scenario, name.stem(),
                                         shell_quoted(name.filename().string())));
  return exit_holds;
}

}  // namespace tenure::cli

#include "tenure/properties/checker/verify.hpp"

#include "tenure/cli/inputs.hpp"
#include "tenure/cli/page.hpp"
#include "tenure/report/output.hpp"
#include "tenure/report/results.hpp"
#include "tenure/report/words.hpp"

namespace tenure::cli {

using namespace tenure::report;

int verify(const Common& common, const VerifyArguments& arguments) {
  if (arguments.file == "-" && arguments.log == "-") {
    throw InputError("only one of the scenario and the log can come from standard input");
  }
  refuse_to_overwrite(common.html, {arguments.file, arguments.log});
  const ScenarioFile file = load_scenario(arguments.file, common);
  require_exact_policy(file, "verify");
  std::optional<report::LogFile> copy;  // the page reads the log again
  Reports reports;
  // What has been read of a pipe is gone, so only a file can be verified after a copy has failed.
  const auto make_copy = [&] { copy = report::LogFile::copy_of(arguments.log); };
  if (common.html)
    std::filesystem::is_regular_file(arguments.log) ? reports.attempt(make_copy) : make_copy();
  LogReader log = copy ? copy->read() : LogReader(arguments.log);
  Tally tally;
  const auto violation = file.located([&] { return tenure::verify(file.scenario, log, tally); });
  if (copy) {
    reports.attempt([&] {
      write_page(common, report::playback_of_log(file.scenario, std::move(*copy), violation), file);
    });
  }
  const std::string policy = to_string(file.scenario.settings.policy);
  if (violation) {
    say(stdout, "FAILED at step {}: {} is not what policy {} does on {}\n\n{}", violation->step,
        arguments.log, policy, file.source.name, describe(*violation, file.scenario));
    return exit_violation;
  }
  say(stdout, "PASSED {} under policy {}: {}\n", counted(tally.steps, "step"), policy,
      format_exactness(tally.exactness));
  return reports.status(exit_holds);
}

}  // namespace tenure::cli

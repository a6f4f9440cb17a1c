#include "tenure/cli/inputs.hpp"
#include "tenure/cli/page.hpp"
#include "tenure/properties/checker/reuse.hpp"
#include "tenure/properties/search/search.hpp"
#include "tenure/report/output.hpp"
#include "tenure/report/progress.hpp"
#include "tenure/report/results.hpp"

namespace tenure::cli {
namespace {

// A fuzzer has sanitizers, so what it found may need them.
SubjectSpec build_for_fuzzer_input(Common common, const std::string& path) {
  Worker worker(subject_of(common));
  common.sanitized |= has_sanitized_build(worker.spec().name) &&
                      !check_file(worker, load_fuzzer_input(path, common, worker)).violation;
  return subject_of(common);
}

Finding shrink_file(const Common& common, Worker& worker, ScenarioFile file, unsigned jobs) {
  report::Progress progress("shrinking");
  const Verdict verdict =
      check_with_reuse(file.scenario, worker.profile(), [&](const Scenario& each) {
        return check_file(worker, {file.source, each, {}, file.lenient});
      });
  if (!verdict.violation) {
    throw InputError(fmt::format("{} does not fail with {}, so there is nothing to shrink",
                                 file.source.name, subject_arguments(worker.spec())));
  }
  catch_interrupts();
  if (common.shrink_time) worker.deadline = from_now(*common.shrink_time);
  Finding finding = tenure::shrink(
      worker, file.scenario, *verdict.violation,
      {.on_progress = [&](const Finding& best) { progress.show_shrinking(best); }, .jobs = jobs});
  worker.deadline.reset();
  return finding;
}

}  // namespace

int shrink(const Common& common, const ShrinkArguments& arguments) {
  using report::say;
  refuse_to_overwrite(common.html, {arguments.file});
  const bool is_binary = is_fuzzer_input(arguments.file);
  Worker worker(is_binary ? build_for_fuzzer_input(common, arguments.file) : subject_of(common));
  ScenarioFile file = is_binary ? load_fuzzer_input(arguments.file, common, worker)
                                : load_scenario(arguments.file, common, worker.profile());
  const Finding finding = shrink_file(common, worker, file, arguments.jobs);
  report::Reports reports;
  if (finding.flaky) {
    say(stdout,
        "{} is flaky: it does not fail every time in a fresh process. It is kept as it is.\n\n{}",
        file.source.name, describe(finding.violation, finding.scenario));
    reports.attempt([&] { write_page(common, worker, file.scenario, file.source.name); });
    return exit_violation;
  }
  const std::string text = counterexample_text(finding, worker.spec());
  if (const std::string output = arguments.output.value_or("-"); output == "-") {
    say(stdout, "{}", text);
  } else {
    say(stdout, "{}:\n\n{}", report::format_shrinking(file.scenario, finding),
        report::format_counterexample(finding));
    write_file(output, text);
    say(stdout, "saved     {}\nreplay    {}\n", output,
        report::CommandLine{common.program, worker.spec()}.to("check", output));
    refuse_to_overwrite(common.html, {output});
  }
  reports.attempt(
      [&] { write_page(common, worker, finding.scenario, file.source.name + ", shrunk"); });
  return reports.status(interrupted ? exit_interrupted : exit_holds);
}

}  // namespace tenure::cli

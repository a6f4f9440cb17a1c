#include "tenure/cli/inputs.hpp"
#include "tenure/cli/page.hpp"
#include "tenure/properties/search/pipeline.hpp"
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

Counterexample shrink_file(const Common& common, Worker& worker, ScenarioFile file, unsigned jobs) {
  report::Progress progress("shrinking");
  const std::optional<Recorded> recorded = read_head(file.source);
  Sample sample =
      file.located([&] { return replay_file(worker, file.scenario, recorded, file.lenient); });
  if (const auto note = start_up_note(file, sample.verdict)) report::say(stderr, "{}\n", *note);
  if (!sample.verdict.violation) sample = Replayer(worker).measure({file.scenario});
  if (!sample.verdict.violation) {
    throw InputError(fmt::format("{} does not fail with {}, so there is nothing to shrink",
                                 file.source.name, subject_arguments(worker.spec())));
  }
  catch_interrupts();
  return investigate(worker, {file.scenario, *sample.verdict.violation},
                     {.jobs = jobs,
                      .time = common.shrink_time,
                      .on_progress = [&](const Finding& best) { progress.show_shrinking(best); }});
}

}  // namespace

int shrink(const Common& common, const ShrinkArguments& arguments) {
  using report::say;
  refuse_to_overwrite(common.html, {arguments.file});
  const bool is_binary = is_fuzzer_input(arguments.file);
  Worker worker(is_binary ? build_for_fuzzer_input(common, arguments.file) : subject_of(common));
  ScenarioFile file = is_binary ? load_fuzzer_input(arguments.file, common, worker)
                                : load_scenario(arguments.file, common, worker.profile());
  const Counterexample found = shrink_file(common, worker, file, arguments.jobs);
  const std::string summary = report::format_shrinking(file.scenario, found);
  report::Reports reports;
  if (found.recurrence.failures == 0) {
    say(stdout, "{} is flaky: it failed once, and not again. It is kept as it is.\n\n{}",
        file.source.name, describe(found));
    reports.attempt([&] { write_page(common, worker, file.scenario, file.source.name); });
    return exit_violation;
  }
  if (const std::string output = arguments.output.value_or("-"); output == "-") {
    say(stdout, "{}", counterexample_text(found, worker.spec()));
    if (found.interrupted) say(stderr, "{}\n", summary);
  } else {
    say(stdout, "{}:\n\n{}", summary, report::format_counterexample(found));
    write_counterexample(found, worker.spec(), output);
    say(stdout, "{}",
        report::format_saved({.file = output, .sanitized = found.sanitized},
                             {common.program, worker.spec()}));
    refuse_to_overwrite(common.html, {output});
  }
  reports.attempt(
      [&] { write_page(common, worker, found.scenario, file.source.name + ", shrunk"); });
  return reports.status(interrupted ? exit_interrupted : exit_holds);
}

}  // namespace tenure::cli

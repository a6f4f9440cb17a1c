#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sched.h>

#include <algorithm>
#include <random>

#include "tenure/cli/inputs.hpp"
#include "tenure/cli/page.hpp"
#include "tenure/properties/search/files.hpp"
#include "tenure/report/check_printer.hpp"
#include "tenure/report/output.hpp"

namespace tenure::cli {
namespace {

// More could take more memory than a machine has for each processor.
unsigned jobs_for_a_time() {
  cpu_set_t allowed{};
  sched_getaffinity(0, sizeof allowed, &allowed);
  return std::clamp(CPU_COUNT(&allowed), 1, 4);
}

CheckJob job_of(const Common& common, const CheckArguments& arguments) {
  CheckJob job{.policy = policy_of(common),
               .without = without_of(common),
               .ignored = common.ignored,
               .files = scenario_files(arguments.paths),
               .repeat = arguments.repeat,
               .seed = arguments.seed.value_or(std::random_device()()),
               .depth = arguments.exhaustive,
               .cases = arguments.cases,
               .time = arguments.time,
               .jobs = arguments.jobs.value_or(arguments.time ? jobs_for_a_time() : 1),
               .save = arguments.save};
  if (arguments.known) job.known = scenario_files({*arguments.known});
  if (arguments.time) job.shrink_time = std::chrono::seconds(30);
  if (common.shrink_time) job.shrink_time = *common.shrink_time;
  if (arguments.max_object_size) job.longest_object = *arguments.max_object_size;
  if (arguments.heaps != "mixed")
    job.sizes = arguments.heaps == "tiny" ? HeapSizes::tiny : HeapSizes::jvm;
  if (job.files.empty() && !arguments.paths.empty())
    throw InputError(fmt::format("no .gc file under {}", fmt::join(arguments.paths, ", ")));
  for (const auto& paths : {job.files, job.known}) {
    refuse_to_overwrite(arguments.junit, {paths.begin(), paths.end()});
    refuse_to_overwrite(common.html, {paths.begin(), paths.end()});
  }
  return job;
}

void write_sample_page(const Common& common, Worker& worker, const CheckResults& results) {
  if (results.sample) write_page(common, worker, *results.sample);
  if (!results.sample_case) return;
  const std::uint64_t last = results.cases.started();
  write_page(common, worker, *results.sample_case,
             results.time_to_failure
                 ? fmt::format("counterexample from case {}", last)
                 : fmt::format("case {} of {}", last,
                               results.seed ? fmt::format("seed {}", *results.seed)
                                            : "an exhaustive search"));
}

}  // namespace

int check(const Common& common, const CheckArguments& arguments) {
  catch_interrupts();
  if (arguments.junit) report::remove_earlier_junit(*arguments.junit);
  SubjectSpec subject = subject_of(common);
  subject.may_dump_core = !arguments.paths.empty() && !arguments.repeat;
  Worker worker(std::move(subject));
  for (const auto& output : {arguments.junit, common.html})
    refuse_to_overwrite(output, {worker.spec().library, worker.spec().program});
  const CheckJob job = job_of(common, arguments);
  // A saved counterexample names its own policy.
  const report::CommandLine command{common.program, worker.spec(),
                                    job.files.empty() ? std::nullopt : common.policy};
  report::CheckPrinter printer(arguments.json ? stderr : stdout, command);
  const CheckResults results = run_check(worker, job, printer);
  printer.finished(results);

  report::Reports reports;
  if (arguments.junit)
    reports.attempt([&] { write_file(*arguments.junit, format_junit(results, command)); });
  if (arguments.json) report::say(stdout, "{}", format_json(results, command));
  reports.attempt([&] { write_sample_page(common, worker, results); });
  for (const FindingRecord& record : results.findings.records) {
    if (record.finding && record.finding->violation.rule == Rule::contract) {
      const Violation& broken = record.finding->violation;
      report::say(stderr, "tenure: {}: {}\n", broken.what, broken.actual);
    }
  }
  return reports.status(results.findings.exit_status(results.conclusion()));
}

}  // namespace tenure::cli

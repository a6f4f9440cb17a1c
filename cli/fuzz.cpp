#include <fmt/format.h>

#include <random>

#include "tenure/cli/inputs.hpp"
#include "tenure/fuzz/campaign.hpp"
#include "tenure/fuzz/encoding.hpp"
#include "tenure/report/output.hpp"
#include "tenure/report/progress.hpp"
#include "tenure/report/results.hpp"

namespace tenure::cli {
namespace {

using namespace tenure::report;

using namespace tenure::fuzz;

std::string duration(double seconds) {
  const auto whole = static_cast<std::uint64_t>(seconds);
  return fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60);
}

std::string rate(std::uint64_t count, double seconds) {
  return grouped(static_cast<std::uint64_t>(static_cast<double>(count) / std::max(seconds, 0.001)));
}

std::string replay_command(const Common& common, const CampaignFolder& folder,
                           const std::string& subject, const FindingRecord& record) {
  return fmt::format(
      "{} check {} {}", shell_quoted(common.program),
      shell_quoted((folder.root() / record.file).string()),
      subject_arguments(
          {.name = subject, .sanitized = record.sanitized, .timeout = common.timeout}));
}

int print_status(const Common& common, const CampaignFolder& folder, const CampaignState& state,
                 bool running) {
  const Findings findings = findings_of(folder, state);
  say(stdout, "campaign  {}{}\nsubject   {}, under {}\ntime      {}\n", folder.root().string(),
      running ? " (running)" : "", state.subject,
      state.policy.empty() ? "any policy that it follows" : "policy " + state.policy,
      duration(state.seconds));
  say(stdout, "runs      {} ({} a second), of which {} failed\nsteps     {} ({} a second)\n",
      grouped(state.runs), rate(state.runs, state.seconds), grouped(state.failing_runs),
      grouped(state.steps), rate(state.steps, state.seconds));
  if (state.collections != 0) {
    say(stdout, "gcs       {} ({} a second)\n", grouped(state.collections),
        rate(state.collections, state.seconds));
  }
  say(stdout, "corpus    {}, {}, {}\nfindings  {}\n", counted(folder.corpus_size(), "input"),
      counted(state.edges, "edge"), counted(state.features, "feature"), state.findings.failures());
  for (const FindingRecord& record : state.findings.records) {
    say(stdout, "  {}{}{}\n    {}\n", record.signature,
        record.standing == Standing::flaky ? " (flaky)" : "",
        record.standing == Standing::fixed ? " (no longer fails)" : "",
        replay_command(common, folder, state.subject, record));
    if (const std::size_t held = folder.held_by(record).size(); held > 1)
      say(stdout, "    {} held, to be run again once it is fixed\n", counted(held, "input"));
    if (!is_replayable(record))
      say(stdout, "    a replay may pass: delete the file once it is fixed\n");
  }
  if (const std::size_t waiting = findings.count(Standing::waiting); waiting != 0) {
    say(stdout, "waiting   {} to be confirmed and shrunk\n", counted(waiting, "input"));
  }
  const Conclusion conclusion = conclude(findings, state);
  if (!state.error.empty()) {
    say(stdout, "stopped   {}\n", state.error);
  } else if (conclusion == Conclusion::unchecked) {
    say(stdout, "nothing has been checked yet\n");
  }
  return findings.exit_status(conclusion);
}

int print_input(Common common, const std::string& path, const std::string& directory) {
  if (const auto state = directory.empty() ? std::nullopt : CampaignFolder(directory).load()) {
    common.subject = common.subject.value_or(state->subject);
    if (!state->policy.empty()) common.policy = common.policy.value_or(state->policy);
  }
  Worker worker(subject_of(common));
  Scenario scenario = load_fuzzer_input(path, common, worker).scenario;
  say(stdout, "{}", format_scenario(fuzz::runnable(std::move(scenario), worker)));
  return exit_holds;
}

}  // namespace

int fuzz(const Common& common, const FuzzArguments& arguments) {
  if (arguments.print) return print_input(common, *arguments.print, arguments.directory);
  if (arguments.directory.empty())
    throw InputError("fuzz needs --dir DIR, the folder that keeps the campaign");
  const CampaignFolder folder(arguments.directory);
  if (arguments.status) {
    const std::optional<CampaignState> state = folder.load();
    if (!state && folder.has_been_used()) {
      throw InputError(fmt::format("{} has lost its campaign.json: resume it with --subject",
                                   arguments.directory));
    }
    if (!state) throw InputError(fmt::format("there is no campaign in {}", arguments.directory));
    return print_status(common, folder, *state, folder.is_locked());
  }

  catch_interrupts();
  std::optional<Progress> progress(std::in_place);
  std::string subject;
  const auto on_progress = [&](const CampaignState& state) {
    progress->show(fmt::format("fuzzing: {}, {} ({} a second), {}, {}, {}", duration(state.seconds),
                               counted(state.runs, "run"), rate(state.runs, state.seconds),
                               counted(state.features, "feature"),
                               counted(folder.corpus_size(), "input"),
                               counted(state.findings.failures(), "finding")));
  };
  const auto on_failure = [&](const Violation& violation) {
    progress.emplace();
    say(stdout, "An input fails with {}. Shrinking it.\n", violation.signature());
    std::fflush(stdout);
  };
  const auto on_finding = [&](const FindingRecord& record) {
    const Counterexample found = record.finding.value_or(Counterexample{});
    progress.emplace();
    say(stdout, "FOUND {}{}\n\n{}replay    {}\n\n", record.signature,
        record.standing == Standing::flaky ? ", which is flaky" : "", format_counterexample(found),
        replay_command(common, folder, subject, record));
    if (!found.needs || found.needs->empty()) {
      say(stdout,
          "The fuzzers cannot step around it, and each input that meets it slows them. To go "
          "past it, give --ignore {}\n\n",
          shell_quoted(record.signature));
    }
    std::fflush(stdout);
  };
  const auto on_doubt = [](const FindingRecord& record, const std::string& why) {
    say(stderr, "{} passes, but stays open until you delete it: {}\n", record.file, why);
  };
  const auto on_warning = [](std::string_view why) {
    say(stderr, "kept, but not read: {}\n", why);
  };
  Campaign campaign(folder.root(), {{common.subject, common.policy},
                                    common.timeout,
                                    without_of(common),
                                    common.ignored,
                                    arguments.merge,
                                    on_progress,
                                    {on_failure, on_finding, on_doubt},
                                    on_warning});
  subject = campaign.state().subject;
  if (arguments.minimize || !arguments.merge.empty()) {
    const Campaign::Merged merged = campaign.merge();
    say(stdout, "Kept {} of {}.\n", grouped(folder.corpus_size()), counted(merged.inputs, "input"));
    if (merged.unmeasured != 0) {
      say(stdout,
          "{} of them failed, were left out or could not be read, and so could not be measured.\n",
          grouped(merged.unmeasured));
    }
  } else {
    const std::uint64_t seed = arguments.seed.value_or(std::random_device()());
    const Campaign::Gaps gaps = campaign.run(arguments.time, arguments.jobs, seed);
    progress.reset();
    say(stdout, "{}{}{}", format_shortfalls(gaps.shortfalls),
        format_not_checked(not_checked(gaps.exclusions, gaps.ignored)),
        format_not_checked(gaps.not_checked));
  }
  progress.reset();
  return print_status(common, folder, campaign.state(), false);
}

}  // namespace tenure::cli

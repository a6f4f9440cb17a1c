// The files of `tenure check`: those of known bugs, and those to be checked.
#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "tenure/properties/search/check_parts.hpp"
#include "tenure/properties/search/pipeline.hpp"
#include "tenure/scenario/text/characters.hpp"

namespace tenure {
namespace {

// A file that has lost its statements would pass for ever.
void require_whole(const ScenarioFile& file, const std::optional<Recorded>& recorded) {
  if (!file.scenario.statements.empty()) return;
  if (recorded ? recorded->violation.step != 0
               : file.source.text.find_first_not_of(" \t\r\n") == std::string::npos)
    throw InputError(message_at(file.source, 0, "it has no statement to check"));
}

class FileChecks {
 public:
  explicit FileChecks(CheckRun& run) : run_(run) {}

  void run() {
    for (const std::string path : run_.job.known) replay_known(path);
    if (!run_.job.files.empty()) check_all();
  }

 private:
  // A file that was found with --sanitized is replayed that way. A known one that was not is
  // replayed without, since a sanitizer may make it fail in another way than it records.
  Worker& worker_for(const std::optional<Recorded>& recorded, bool is_known) {
    const SubjectSpec& spec = run_.worker.spec();
    if (!recorded || recorded->found_on.empty() || recorded->sanitized == spec.sanitized ||
        !(recorded->sanitized ? has_sanitized_build(spec.name) : is_known))
      return run_.worker;
    if (twin_) return *twin_;
    SubjectSpec twin = find_subject(spec.name, recorded->sanitized);
    twin.timeout = spec.timeout;
    return twin_.emplace(std::move(twin));
  }

  std::optional<Counterexample> try_file(const ScenarioFile& file,
                                         const std::optional<Recorded>& recorded, bool is_known) {
    Worker& worker = worker_for(recorded, is_known);
    Scenario scenario = file.scenario;
    Sample sample = file.located([&] {
      return replay_file(worker, scenario, recorded, is_known,
                         is_known ? std::nullopt : run_.job.repeat);
    });
    if (const Tally tally = worker.take_tally(); !is_known) run_.results.tally += tally;
    if (const auto note = start_up_note(file, sample.verdict)) run_.listener.note(*note);
    if (!sample.verdict.violation) return std::nullopt;
    return Counterexample{{std::move(scenario), std::move(*sample.verdict.violation)},
                          sample.recurrence,
                          std::nullopt,
                          worker.spec().sanitized};
  }

  void replay_known(const std::string& path) {
    const ScenarioFile file = read_scenario_file(path, std::nullopt, run_.results.profile);
    const std::optional<Recorded> recorded = read_head(file.source);
    Worker& worker = worker_for(recorded, true);
    std::optional<Counterexample> seen = try_file(file, recorded, true);
    if (recorded && (seen ? recorded->matches(seen->violation) : recorded->recurrence.is_flaky())) {
      Counterexample known = *recorded;
      known.scenario = seen ? seen->scenario : file.scenario;
      if (seen) known.violation = seen->violation;
      known_files_.push_back(file.source.text);
      if (run_.job.files.empty()) step_around(path, std::move(known), worker);
    } else if (seen) {
      run_.listener.note(fmt::format(
          "{0} {1}, so it is no known finding. To make it one: tenure shrink {2} -o {2} {3}", path,
          recorded ? "fails in another way than it records" : "records no failure",
          shell_quoted(path), subject_arguments(worker.spec())));
      if (std::ranges::count(run_.job.files, std::filesystem::path(path)) == 0)
        run_.listener.file_failed(path, run_.record(path, Standing::open, *seen, path));
    } else if (const auto doubt = doubt_of_fix(worker, file.scenario, recorded)) {
      run_.listener.note(fmt::format("{} passes, but may not be fixed: {}", path, *doubt));
    } else {
      run_.listener.note(path + " no longer fails");
      run_.results.findings.records.push_back(
          {Standing::fixed, recorded ? recorded->violation.signature() : "", path, false, 0});
    }
    run_.worker.take_tally();
  }

  void step_around(const std::string& path, Counterexample known, Worker& worker) {
    if (!known.needs) known.needs = needs_of(worker, known);
    try {
      for (const Ingredient& need : *known.needs) require_known(need, run_.results.profile);
    } catch (const InputError& error) {
      throw InputError(fmt::format("in the needs of {}: {}", path, error.what()));
    }
    const bool is_unavoidable = known.needs->empty() && !run_.ignores(known.violation);
    FindingRecord& found =
        run_.record(path, is_unavoidable ? Standing::open : Standing::known, known, path);
    found.cases = 0;
    if (!known.needs->empty()) run_.results.exclusions.known.push_back(*known.needs);
    if (!is_unavoidable) return;
    run_.has_unavoidable_bug = true;
    run_.listener.note(fmt::format(
        "{} needs nothing that a case can do without, so no search can step around it. Write its "
        "needs in its head, or pass over every failure like it with --ignore {}",
        path, shell_quoted(found.signature)));
    run_.listener.file_failed(path, found);
  }

  // The built-in heap is the default, so it is what a forgotten --subject checks.
  void doubt_subject(const std::string& path, const std::string& found_on) {
    if (run_.worker.spec().name != "heap" || found_on.empty() ||
        (found_on + " ").starts_with("--subject heap ") || std::exchange(has_doubted_, true))
      return;
    run_.listener.note(fmt::format("{} passes on the built-in heap, but was found on {}", path,
                                   text::harmless(found_on, 200)));
  }

  void check_file(const std::string& path) {
    const ScenarioFile file = read_scenario_file(path, run_.job.policy, run_.results.profile);
    const std::optional<Recorded> recorded = read_head(file.source);
    require_whole(file, recorded);
    const Policy& policy = file.scenario.settings.policy;
    if (run_.results.profile.claims != 0 && std::ranges::count(run_.results.policies, policy) == 0)
      run_.results.policies.push_back(policy);

    ++run_.results.cases.unfinished;
    const std::optional<Counterexample> found = try_file(file, recorded, false);
    if (!found && recorded && recorded->sanitized &&
        !worker_for(recorded, false).spec().sanitized) {
      run_.listener.note(path + " was found with --sanitized, and the subject has no such build");
      is_in_doubt_ = true;
      return run_.add_test({file.source.name, {}, false});
    }
    --run_.results.cases.unfinished;
    ++(found ? run_.results.cases.failed : run_.results.cases.passed);
    if (!run_.results.sample || (found && run_.results.cases.failed == 1))
      run_.results.sample = file;
    // A file of a known finding has done its job if it has got as far as its first step.
    if (!found || found->violation.step != 0) ++run_.results.evidence.passed;
    if (!found && recorded) doubt_subject(path, recorded->found_on);
    if (!found) return run_.add_test({file.source.name});

    if (run_.ignores(found->violation)) ++run_.results.ignored[found->violation.signature()];
    const bool is_known =
        run_.ignores(found->violation) || std::ranges::count(known_files_, file.source.text) != 0;
    run_.listener.file_failed(
        file.source.name,
        run_.record(file.source.name, is_known ? Standing::known : Standing::open, *found, path));
  }

  void check_all() {
    for (const std::string path : run_.job.files) {
      check_file(path);
      run_.listener.checked(run_.results.tally);
    }
    const Tally& tally = run_.results.tally;
    if (tally.allocations == 0 && tally.refusals != 0 && run_.results.profile.claims == 0)
      run_.results.shortfalls.push_back(
          {"allocation", 0, tally.refusals, "allocations found room"});
    if (is_in_doubt_) {
      run_.results.evidence.passed = 0;
    } else if (run_.results.conclusion() == Conclusion::unchecked) {
      run_.add_test({"the files", {}, false});
    }
  }

  CheckRun& run_;
  std::optional<Worker> twin_;            // of the other build
  std::vector<std::string> known_files_;  // their texts
  bool has_doubted_ = false;
  bool is_in_doubt_ = false;  // a file has passed on a build that could not show its bug
};

}  // namespace

void check_files(CheckRun& run) { FileChecks(run).run(); }

}  // namespace tenure

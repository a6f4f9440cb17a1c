#include "tenure/properties/search/check_run.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "tenure/properties/search/pipeline.hpp"
#include "tenure/properties/search/search.hpp"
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

class CheckRun {
  using Clock = std::chrono::steady_clock;

 public:
  CheckRun(Worker& worker, const CheckJob& job, CheckListener& listener)
      : worker_(worker), job_(job), listener_(listener), results_{.subject = worker.spec()} {}

  CheckResults run() && {
    if (job_.files.empty()) results_.seed = job_.seed;
    try {
      results_.profile = worker_.profile();
      for (const Ingredient& each : job_.without) require_known(each, results_.profile);
      results_.exclusions.without = job_.without;
      if (!addresses_are_fixed()) {
        listener_.note(
            "Address randomization cannot be turned off here, so a failure that depends on "
            "addresses is flaky. Each counterexample is replayed 20 times.");
      }
      for (const std::string path : job_.known) replay_known(path);
      if (!job_.files.empty()) check_files();
      if (job_.files.empty() && !has_unavoidable_bug_) check_generated();
    } catch (const Interrupted&) {
      add_test({job_.files.empty() ? generated : "the other files", {}, false});
      results_.evidence.cut_short = true;
    }
    results_.tally.cases = results_.cases.started();
    results_.time = Clock::now() - start_;
    return std::move(results_);
  }

 private:
  static constexpr const char* generated = "generated scenarios";

  void add_test(CheckResults::Test test) {
    const Clock::time_point now = Clock::now();
    test.time = now - std::exchange(last_test_, now);
    results_.tests.push_back(std::move(test));
  }

  FindingRecord& record(const std::string& name, Standing standing, const Counterexample& found,
                        const std::string& file) {
    std::vector<FindingRecord>& records = results_.findings.records;
    add_test({name, records.size()});
    if (standing != Standing::known && !results_.time_to_failure)
      results_.time_to_failure = Clock::now() - start_;
    return records.emplace_back(
        FindingRecord{standing, found.violation.signature(), file, found.sanitized, 1, found});
  }

  [[nodiscard]] bool ignores(const Violation& violation) const {
    return std::ranges::count(job_.ignored, violation.signature()) != 0;
  }

  // A file that was found with --sanitized is replayed that way. A known one that was not is
  // replayed without, since a sanitizer may make it fail in another way than it records.
  Worker& worker_for(const std::optional<Recorded>& recorded, bool is_known) {
    const SubjectSpec& spec = worker_.spec();
    if (!recorded || recorded->found_on.empty() || recorded->sanitized == spec.sanitized ||
        !(recorded->sanitized ? has_sanitized_build(spec.name) : is_known))
      return worker_;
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
                         is_known ? std::nullopt : job_.repeat);
    });
    if (const Tally tally = worker.take_tally(); !is_known) results_.tally += tally;
    if (const auto note = start_up_note(file, sample.verdict)) listener_.note(*note);
    if (!sample.verdict.violation) return std::nullopt;
    return Counterexample{{std::move(scenario), std::move(*sample.verdict.violation)},
                          sample.recurrence,
                          std::nullopt,
                          worker.spec().sanitized};
  }

  void replay_known(const std::string& path) {
    const ScenarioFile file = read_scenario_file(path, std::nullopt, results_.profile);
    const std::optional<Recorded> recorded = read_head(file.source);
    Worker& worker = worker_for(recorded, true);
    std::optional<Counterexample> seen = try_file(file, recorded, true);
    if (recorded && (seen ? recorded->matches(seen->violation) : recorded->recurrence.is_flaky())) {
      Counterexample known = *recorded;
      known.scenario = seen ? seen->scenario : file.scenario;
      if (seen) known.violation = seen->violation;
      known_files_.push_back(file.source.text);
      if (job_.files.empty()) step_around(path, std::move(known), worker);
    } else if (seen) {
      listener_.note(fmt::format(
          "{0} {1}, so it is no known finding. To make it one: tenure shrink {2} -o {2} {3}", path,
          recorded ? "fails in another way than it records" : "records no failure",
          shell_quoted(path), subject_arguments(worker.spec())));
      if (std::ranges::count(job_.files, std::filesystem::path(path)) == 0)
        listener_.file_failed(path, record(path, Standing::open, *seen, path));
    } else if (const auto doubt = doubt_of_fix(worker, file.scenario, recorded)) {
      listener_.note(fmt::format("{} passes, but may not be fixed: {}", path, *doubt));
    } else {
      listener_.note(path + " no longer fails");
      results_.findings.records.push_back(
          {Standing::fixed, recorded ? recorded->violation.signature() : "", path, false, 0});
    }
    worker_.take_tally();
  }

  void step_around(const std::string& path, Counterexample known, Worker& worker) {
    if (!known.needs) known.needs = needs_of(worker, known);
    try {
      for (const Ingredient& need : *known.needs) require_known(need, results_.profile);
    } catch (const InputError& error) {
      throw InputError(fmt::format("in the needs of {}: {}", path, error.what()));
    }
    const bool is_unavoidable = known.needs->empty() && !ignores(known.violation);
    FindingRecord& found =
        record(path, is_unavoidable ? Standing::open : Standing::known, known, path);
    found.cases = 0;
    if (!known.needs->empty()) results_.exclusions.known.push_back(*known.needs);
    if (!is_unavoidable) return;
    has_unavoidable_bug_ = true;
    listener_.note(fmt::format(
        "{} needs nothing that a case can do without, so no search can step around it. Write its "
        "needs in its head, or pass over every failure like it with --ignore {}",
        path, shell_quoted(found.signature)));
    listener_.file_failed(path, found);
  }

  // The built-in heap is the default, so it is what a forgotten --subject checks.
  void doubt_subject(const std::string& path, const std::string& found_on) {
    if (worker_.spec().name != "heap" || found_on.empty() ||
        (found_on + " ").starts_with("--subject heap ") || std::exchange(has_doubted_, true))
      return;
    listener_.note(fmt::format("{} passes on the built-in heap, but was found on {}", path,
                               text::harmless(found_on, 200)));
  }

  void check_file(const std::string& path) {
    const ScenarioFile file = read_scenario_file(path, job_.policy, results_.profile);
    const std::optional<Recorded> recorded = read_head(file.source);
    require_whole(file, recorded);
    const Policy& policy = file.scenario.settings.policy;
    if (results_.profile.claims != 0 && std::ranges::count(results_.policies, policy) == 0)
      results_.policies.push_back(policy);

    ++results_.cases.unfinished;
    const std::optional<Counterexample> found = try_file(file, recorded, false);
    if (!found && recorded && recorded->sanitized &&
        !worker_for(recorded, false).spec().sanitized) {
      listener_.note(path + " was found with --sanitized, and the subject has no such build");
      is_in_doubt_ = true;
      return add_test({file.source.name, {}, false});
    }
    --results_.cases.unfinished;
    ++(found ? results_.cases.failed : results_.cases.passed);
    if (!results_.sample || (found && results_.cases.failed == 1)) results_.sample = file;
    // A file of a known finding has done its job if it has got as far as its first step.
    if (!found || found->violation.step != 0) ++results_.evidence.passed;
    if (!found && recorded) doubt_subject(path, recorded->found_on);
    if (!found) return add_test({file.source.name});

    if (ignores(found->violation)) ++results_.ignored[found->violation.signature()];
    const bool is_known =
        ignores(found->violation) || std::ranges::count(known_files_, file.source.text) != 0;
    listener_.file_failed(
        file.source.name,
        record(file.source.name, is_known ? Standing::known : Standing::open, *found, path));
  }

  void check_files() {
    for (const std::string path : job_.files) {
      check_file(path);
      listener_.checked(results_.tally);
    }
    const Tally& tally = results_.tally;
    if (tally.allocations == 0 && tally.refusals != 0 && results_.profile.claims == 0)
      results_.shortfalls.push_back({"allocation", 0, tally.refusals, "allocations found room"});
    if (is_in_doubt_) {
      results_.evidence.passed = 0;
    } else if (results_.conclusion() == Conclusion::unchecked) {
      add_test({"the files", {}, false});
    }
  }

  Search plan_search() {
    if (job_.sizes == HeapSizes::tiny && results_.profile.has(TENURE_IS_JVM)) {
      throw InputError(
          fmt::format("subject {} is a JVM, which has no tiny heaps", worker_.spec().name));
    }
    const Plan plan{worker_.probed_profile(), job_.policy, job_.sizes, job_.longest_object};
    return {.source = {plan, job_.seed, results_.exclusions},
            .cases = job_.cases.value_or(job_.time ? ~std::uint64_t{0} >> 1 : default_cases(plan)),
            .time = job_.time,
            .jobs = job_.jobs,
            .ignored = job_.ignored,
            .on_progress = [this](const Tally& tally) { listener_.checked(tally); }};
  }

  void check_generated() {
    Search search = plan_search();
    const CaseSource& source = search.source;
    if (results_.profile.claims != 0) results_.policies = source.plan.policies();
    listener_.began_search(results_);
    const SearchResult found = tenure::search(worker_.spec(), search);
    const Tally& tally = results_.tally = found.tally;
    const Cases& cases = results_.cases = found.cases;
    results_.ignored = found.ignored;
    for (const std::string& signature : job_.ignored) results_.ignored.try_emplace(signature);
    if (found.stop) return follow_up(source, *found.stop);
    // It was a case too, and has passed the second time.
    if (const auto& trial = source.failed_trial;
        trial && !ignores(trial->violation) && source.exclusions.allow(trial->scenario))
      return follow_up(source, {unmeasured_cases, trial->violation});

    constexpr std::uint64_t enough_tries = 1000;
    if (tally.allocations == 0 && tally.refusals >= enough_tries) {
      throw InputError(fmt::format(
          "subject {} gave an impossible answer: allocate() returned 0 for all of {} objects",
          worker_.spec().name, tally.refusals));
    }
    // The cases that never allocate are no evidence, if they are all that is left.
    const bool barren = tally.allocations == 0 &&
                        (cases.failed + tally.refusals != 0 || !source.exclusions.empty());
    results_.evidence = {barren ? 0 : cases.passed, interrupted};
    results_.shortfalls = hardly_exercised(tally, cases, results_.profile);
    add_test({generated, {}, Findings{}.conclude(results_.evidence) == Conclusion::passed});
    results_.sample_case = source.make(std::max<std::uint64_t>(cases.started(), 1) - 1).scenario;
  }

  void follow_up(const CaseSource& source, const Worker::Stop& stop) {
    const Counterexample first{
        {source.make(stop.index).scenario, stop.violation}, {}, {}, worker_.spec().sanitized};
    FindingRecord& found = record(generated, Standing::waiting, first, "");
    Saver saver(job_.save, worker_.spec());
    Clock::time_point saved;
    // A finding that cannot be saved is one no less.
    const auto save = [&](const Counterexample& best) {
      found.finding = best;
      found.signature = best.violation.signature();
      saved = Clock::now();
      try {
        found.file = saver.save(best);
      } catch (const InputError& error) {
        listener_.note(error.what());
      }
    };
    save(first);
    listener_.case_failed(stop.index, found);

    PipelineOptions options{job_.policy.has_value(), job_.jobs,           job_.shrink_time,
                            source.exclusions,       job_.longest_object, stop.index};
    options.earlier = [&](Worker& worker, std::uint64_t count) {
      worker.search(source.packed(), stop.index - count, count);
    };
    options.on_progress = [&](const Counterexample& best) {
      listener_.shrinking(best);
      if (Clock::now() - saved > std::chrono::seconds(1)) save(best);
    };
    try {
      const Counterexample result = investigate(worker_, first, options);
      found.standing = result.recurrence.is_flaky() ? Standing::flaky : Standing::open;
      save(result);
      results_.sample_case = result.scenario;
    } catch (const InputError& error) {
      listener_.note(error.what());
    }
    listener_.shrunk(stop.index, first.scenario, results_);
  }

  Worker& worker_;
  std::optional<Worker> twin_;  // of the other build
  const CheckJob& job_;
  CheckListener& listener_;
  const Clock::time_point start_ = Clock::now();
  Clock::time_point last_test_ = start_;
  CheckResults results_;
  std::vector<std::string> known_files_;  // their texts
  bool has_unavoidable_bug_ = false;
  bool has_doubted_ = false;
  bool is_in_doubt_ = false;  // a file has passed on a build that could not show its bug
};

}  // namespace

std::uint64_t CheckResults::ignored_cases() const {
  std::uint64_t count = 0;
  for (const auto& [signature, its_cases] : ignored) count += its_cases;
  return count;
}

CheckResults run_check(Worker& worker, const CheckJob& job, CheckListener& listener) {
  return CheckRun(worker, job, listener).run();
}

}  // namespace tenure

#include "tenure/properties/search/check_run.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "tenure/properties/checker/reuse.hpp"
#include "tenure/properties/generator/sizes.hpp"
#include "tenure/properties/search/counterexample.hpp"
#include "tenure/properties/search/recorded_failure.hpp"
#include "tenure/properties/search/search.hpp"
#include "tenure/properties/shrinker/order.hpp"

namespace tenure {
namespace {

// A file that has lost its statements would pass for ever.
void require_whole(const ScenarioFile& file) {
  if (!file.scenario.statements.empty()) return;
  const std::optional<RecordedFailure> recorded = recorded_failure(file.source.text);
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
      replay_known();
      job_.files.empty() ? check_generated() : check_files();
    } catch (const Interrupted&) {
      results_.tests.push_back({job_.files.empty() ? generated : "the other files", {}, false});
      results_.evidence.cut_short = true;
    }
    results_.tally.cases = results_.cases.started();
    results_.time = Clock::now() - start_;
    return std::move(results_);
  }

 private:
  static constexpr const char* generated = "generated scenarios";

  FindingRecord& record(const std::string& name, Standing standing, const Finding& finding,
                        const std::string& file) {
    std::vector<FindingRecord>& records = results_.findings.records;
    results_.tests.push_back({name, records.size()});
    if (standing != Standing::known && !results_.time_to_failure)
      results_.time_to_failure = Clock::now() - start_;
    return records.emplace_back(FindingRecord{standing, finding.violation.signature(), file,
                                              worker_.spec().sanitized, 1, finding});
  }

  std::optional<Finding> try_file(const ScenarioFile& file, bool lenient) {
    Scenario scenario = file.scenario;
    Verdict verdict = check_with_reuse(scenario, results_.profile, [&](const Scenario& each) {
      worker_.restart();
      return file.located([&] { return worker_.check(each, {.lenient = lenient}); });
    });
    if (const auto note = start_up_note(file, verdict)) listener_.note(*note);
    if (!verdict.violation) return std::nullopt;
    return Finding{std::move(scenario), std::move(*verdict.violation)};
  }

  void record_file(const ScenarioFile& file, const std::string& path, const Finding& finding) {
    FindingRecord& found = record(file.source.name, Standing::open, finding, path);
    // It is on record first, since Ctrl-C may end what follows.
    if (known_.recognize(worker_, finding)) found.standing = Standing::known;
    if (results_.findings.failures() == 0) results_.time_to_failure.reset();
    worker_.take_tally();
    listener_.file_failed(file.source.name, found);
  }

  void replay_known() {
    std::vector<std::pair<ScenarioFile, Finding>> strays;
    for (const std::string path : job_.known) {
      ScenarioFile file = read_scenario_file(path, std::nullopt, results_.profile);
      const std::optional<RecordedFailure> recorded = recorded_failure(file.source.text);
      const std::optional<Finding> seen = try_file(file, true);
      if (recorded && seen && recorded->matches(seen->violation)) {
        learn(path, *seen);
        continue;
      }
      if (recorded && recorded->flaky) learn(path, {file.scenario, recorded->violation, true});
      if (seen) {
        listener_.note(fmt::format(
            "{0} {1}, so it is no known finding. To make it one: tenure shrink {2} -o {2} {3}",
            path, recorded ? "fails in another way than it records" : "records no failure",
            shell_quoted(path), subject_arguments(worker_.spec())));
        strays.emplace_back(std::move(file), *seen);
      } else if (const auto doubt = doubt_of_fix(worker_, file)) {
        listener_.note(fmt::format("{} passes, but may not be fixed: {}", path, *doubt));
      } else if (!recorded || !recorded->flaky) {
        listener_.note(path + " no longer fails");
        results_.findings.records.push_back(
            {Standing::fixed, recorded ? recorded->violation.signature() : "", path, false, 0});
      }
    }
    for (const auto& [file, finding] : strays) {
      const std::filesystem::path path = file.source.name;
      if (std::ranges::count(job_.files, path) != 0) continue;
      record_file(file, path, finding);
      results_.findings.records.back().cases = 0;
    }
    worker_.take_tally();
  }

  void learn(const std::string& path, const Finding& finding) {
    known_.learn(worker_, path, finding);
    known_findings_.emplace(path, finding);
  }

  void check_files() {
    for (const std::string path : job_.files) {
      const ScenarioFile file = read_scenario_file(path, job_.policy, results_.profile);
      require_whole(file);
      const Policy& policy = file.scenario.settings.policy;
      if (results_.profile.claims != 0 && std::ranges::count(results_.policies, policy) == 0)
        results_.policies.push_back(policy);
      results_.cases.unfinished = 1;
      const std::optional<Finding> finding = try_file(file, false);
      results_.cases.unfinished = 0;
      ++(finding ? results_.cases.failed : results_.cases.passed);
      results_.tally += worker_.take_tally();
      if (!results_.sample || (finding && results_.cases.failed == 1)) results_.sample = file;
      // A file of a known finding has done its job if it has got as far as its first step.
      if (!finding || finding->violation.step != 0) ++results_.evidence.passed;
      if (finding) {
        record_file(file, path, *finding);
      } else {
        results_.tests.push_back({file.source.name});
        const std::optional<RecordedFailure> recorded = recorded_failure(file.source.text);
        if (recorded && recorded->sanitized && !worker_.spec().sanitized)
          listener_.note(path + " was found with --sanitized, and may pass only for want of it");
      }
      listener_.checked(results_.tally);
    }
    const Tally& tally = results_.tally;
    if (tally.allocations == 0 && tally.refusals != 0 && results_.profile.claims == 0)
      results_.shortfalls.push_back({"allocation", 0, tally.refusals, "allocations found room"});
    if (results_.conclusion() == Conclusion::unchecked)
      results_.tests.push_back({"the files", {}, false});
  }

  Search plan_search() {
    Search search{
        .source = {{worker_.probed_profile(), job_.policy, job_.sizes, job_.longest_object},
                   job_.seed},
        .time = job_.time,
        .jobs = job_.jobs,
        .known = known_findings_.empty() ? nullptr : &known_,
        .on_progress = [this](const Tally& tally) { listener_.checked(tally); },
        .shrink_time = job_.shrink_time};
    if (job_.sizes == HeapSizes::tiny && results_.profile.has(TENURE_IS_JVM)) {
      throw InputError(
          fmt::format("subject {} is a JVM, which has no tiny heaps", worker_.spec().name));
    }
    search.cases =
        job_.cases.value_or(job_.time ? ~std::uint64_t{0} >> 1 : default_cases(search.source.plan));
    return search;
  }

  void check_generated() {
    Search search = plan_search();
    if (results_.profile.claims != 0) results_.policies = search.source.plan.policies();
    listener_.began_search(results_);
    const SearchResult found = tenure::search(worker_.spec(), search);
    const Tally& tally = results_.tally = found.tally;
    const Cases& cases = results_.cases = found.cases;
    for (const auto& [path, count] : found.known)
      record(path, Standing::known, known_findings_.at(path), path).cases = count;
    if (found.stop) return shrink_case(search, *found.stop);
    // It was a case too, so it has either been recognized or passed the second time.
    if (const auto& trial = search.source.failed_trial; trial && found.known.empty()) {
      return shrink_case(search, {unmeasured_cases, trial->violation});
    }

    constexpr std::uint64_t enough_tries = 1000;
    if (tally.allocations == 0 && tally.refusals >= enough_tries) {
      throw InputError(fmt::format(
          "subject {} gave an impossible answer: allocate() returned 0 for all of {} objects",
          worker_.spec().name, tally.refusals));
    }
    // The cases that never allocate are no evidence, if they are all that is left.
    const bool barren = tally.allocations == 0 && cases.failed + tally.refusals != 0;
    results_.evidence = {barren ? 0 : cases.passed, interrupted};
    results_.shortfalls = hardly_exercised(tally, cases, results_.profile);
    results_.tests.push_back(
        {generated, {}, Findings{}.conclude(results_.evidence) == Conclusion::passed});
    results_.sample_case =
        search.source.make(std::max<std::uint64_t>(cases.started(), 1) - 1).scenario;
  }

  // A long counterexample may owe its length to the case, and not to the bug. Returns a later case
  // that fails in the same way, if one comes soon. Beside known bugs it could be one of those.
  std::optional<Worker::Stop> another_case(const Search& search, std::uint64_t after,
                                           const Finding& shrunk) try {
    constexpr std::size_t readable = 40;  // statements
    if (shrunk.flaky || shrunk.interrupted || count_statements(shrunk.scenario) <= readable ||
        shrunk.violation.rule > Rule::crash || !known_findings_.empty())
      return std::nullopt;
    worker_.restart();
    auto stop =
        worker_.search(search.source.packed(), after + 1, default_cases(search.source.plan));
    if (!stop || stop->violation.rule > Rule::crash) return std::nullopt;
    // Damage to the heap comes to light in many ways.
    const bool is_alike = stop->violation.signature() == shrunk.violation.signature() ||
                          (is_damage(stop->violation.rule) && is_damage(shrunk.violation.rule));
    return is_alike ? stop : std::nullopt;
  } catch (const Interrupted&) {
    return std::nullopt;
  }

  void shrink_case(const Search& search, const Worker::Stop& stop) {
    const Scenario scenario = search.source.make(stop.index).scenario;
    FindingRecord& found = record(generated, Standing::waiting, {scenario, stop.violation}, "");
    save(found, {scenario, stop.violation});
    listener_.case_failed(stop.index, found);

    Clock::time_point saved = Clock::now();
    const auto on_progress = [&](const Finding& best) {
      listener_.shrinking(best);
      if (Clock::now() - saved < std::chrono::seconds(1)) return;
      save(found, best);
      saved = Clock::now();
    };
    const auto is_known = [this](const Finding& candidate) {
      return known_.resembles_one(results_.profile, candidate);
    };
    ShrinkOptions options{
        .keep_policy = job_.policy.has_value(), .on_progress = on_progress, .jobs = job_.jobs};
    options.shuns = [&,
                     was_known = is_known({scenario, stop.violation})](const Finding& candidate) {
      return longest_object_in(candidate.scenario) > job_.longest_object ||
             (!was_known && is_known(candidate));
    };
    worker_.deadline = from_now(job_.shrink_time);
    Finding shrunk{scenario, stop.violation};
    try {
      shrunk = shrink(worker_, scenario, stop.violation, options);
      found.standing = shrunk.flaky ? Standing::flaky : Standing::open;
      if (auto other = another_case(search, stop.index, shrunk)) {
        save(found, shrunk);
        options.on_progress = [this](const Finding& best) { listener_.shrinking(best); };
        const Scenario its = search.source.make(other->index).scenario;
        Finding second = shrink(worker_, its, other->violation, options);
        if (!second.flaky && is_simpler(second.scenario, shrunk.scenario)) {
          listener_.note(
              "A later case shrinks further. It may show another bug, so this one stays in " +
              found.file);
          made_file_ = false;
          shrunk = std::move(second);
        }
      }
    } catch (const InputError& error) {
      listener_.note(error.what());
    }
    worker_.deadline.reset();
    save(found, shrunk);
    results_.sample_case = shrunk.scenario;
    listener_.shrunk(stop.index, scenario, found);
  }

  // Writes the new file before it removes the old. A finding that cannot be saved is one no less.
  void save(FindingRecord& found, const Finding& finding) {
    found.finding = finding;
    found.signature = finding.violation.signature();
    try {
      std::error_code ignored;
      const bool is_new =
          !exists(job_.save / counterexample_name(finding, worker_.spec()), ignored);
      const std::string file = save_counterexample(finding, worker_.spec(), job_.save);
      if (file == found.file) return;
      if (std::exchange(made_file_, is_new)) std::filesystem::remove(found.file, ignored);
      found.file = file;
    } catch (const InputError& error) {
      listener_.note(error.what());
    }
  }

  Worker& worker_;
  const CheckJob& job_;
  CheckListener& listener_;
  const Clock::time_point start_ = Clock::now();
  CheckResults results_;
  bool made_file_ = false;  // the finding's file is not that of an earlier run
  KnownBugs known_;
  std::map<std::string, Finding> known_findings_;  // by file
};

}  // namespace

std::uint64_t CheckResults::known_cases() const {
  std::uint64_t count = 0;
  for (const FindingRecord& record : findings.records)
    count += record.standing == Standing::known ? record.cases : 0;
  return count;
}

CheckResults run_check(Worker& worker, const CheckJob& job, CheckListener& listener) {
  return CheckRun(worker, job, listener).run();
}

}  // namespace tenure

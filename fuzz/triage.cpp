#include "tenure/fuzz/triage.hpp"

#include <algorithm>
#include <bit>

#include "tenure/fuzz/encoding.hpp"
#include "tenure/fuzz/target.hpp"
#include "tenure/java/reading.hpp"
#include "tenure/properties/search/measure.hpp"
#include "tenure/properties/search/pipeline.hpp"
#include "tenure/properties/worker/autopsy.hpp"

namespace tenure::fuzz {

namespace fs = std::filesystem;

namespace {

constexpr std::uint64_t runs_to_pass = 5;  // on each build, before a finding is taken to be fixed

SubjectSpec with_timeout(SubjectSpec spec, std::optional<std::chrono::duration<double>> timeout) {
  spec.timeout = timeout;
  return spec;
}

Ingredients needs_in(const FindingRecord& record) {
  return record.finding && record.finding->needs ? *record.finding->needs : Ingredients{};
}

bool is_open_as(const FindingRecord& record, const Violation& violation) {
  return record.standing != Standing::fixed && record.signature == violation.signature();
}

}  // namespace

Triage::Triage(const CampaignFolder& folder, CampaignState& state, Inbox& inbox,
               Ingredients without, std::optional<std::chrono::duration<double>> timeout,
               Listener listener)
    : folder_(folder),
      state_(state),
      inbox_(inbox),
      listener_(std::move(listener)),
      fuzzed_(with_timeout(find_fuzzed(state.subject), timeout)),
      plain_(with_timeout(find_subject(state.subject), timeout)),
      exclusions_{std::move(without)} {
  require_fuzzable(plain_.profile());
  fuzzed_.profile();
  plan_.profile = plain_.probed_profile();
  if (!state.policy.empty()) plan_.policy = parse_policy(state.policy);
  for (const Ingredient& each : exclusions_.without) require_known(each, plan_.profile);
  for (FindingRecord& record : records_)
    record.finding = read_head(read_source(folder_.root() / record.file));
  revise_exclusions();
}

void Triage::watch(std::optional<std::chrono::steady_clock::time_point> deadline,
                   const std::function<void()>& heartbeat) {
  for (Worker* worker : {&plain_, &fuzzed_}) {
    worker->deadline = deadline;
    worker->heartbeat = heartbeat;
  }
}

void Triage::measure_subject() {
  Measured measured = measure(plain_, plan_);
  plan_.measures = std::move(measured.measures);
  const std::optional<Finding>& trial = measured.failed_trial;
  if (trial && exclusions().allow(trial->scenario))
    inbox_.add("violation-trial.gc", format_scenario(trial->scenario), trial->violation);
}

Exclusions Triage::exclusions() const {
  const std::scoped_lock lock(mutex_);
  return exclusions_;
}

void Triage::revise_exclusions() {
  std::vector<Ingredients> known;
  for (const FindingRecord& record : records_) {
    if (record.standing != Standing::fixed && !needs_in(record).empty())
      known.push_back(needs_in(record));
  }
  const std::scoped_lock lock(mutex_);
  const auto names = [](const Ingredients& needs) { return to_string(needs); };
  if (std::ranges::equal(known, exclusions_.known, {}, names, names)) return;
  exclusions_.known = std::move(known);
  ++revision;
}

// The plain build is the quicker to shrink on, and its file is the easier to replay.
std::optional<Triage::Failure> Triage::replay(Scenario scenario,
                                              const std::optional<Recorded>& recorded,
                                              std::optional<std::uint64_t> repeat) {
  std::array workers{&plain_, &fuzzed_};
  if (recorded && recorded->sanitized) std::ranges::reverse(workers);
  for (std::uint64_t round = 0; round < repeat.value_or(1); ++round) {
    for (Worker* worker : workers) {
      Sample sample = replay_file(*worker, scenario, recorded, true);
      if (!sample.verdict.violation) continue;
      sample.recurrence.runs += round;
      return Failure{worker,
                     {{std::move(scenario), std::move(*sample.verdict.violation)},
                      sample.recurrence,
                      std::nullopt,
                      worker->spec().sanitized}};
    }
  }
  return std::nullopt;
}

// A finding is fixed when its file passes, not when it fails in other words than before.
void Triage::replay_finding(FindingRecord& record) {
  const Source source = read_source(folder_.root() / record.file);
  const std::optional<Recorded> recorded = read_head(source);
  const Scenario scenario = java::parse_scenario(source);
  std::optional<Failure> again = replay(scenario, recorded, runs_to_pass);
  if (!again) {
    if (record.standing == Standing::fixed || !is_replayable(record)) return;
    const auto doubt = doubt_of_fix(fuzzed_, scenario, recorded);
    if (doubt) return listener_.on_doubt(record, *doubt);
    record.standing = Standing::fixed;
    return;
  }
  Counterexample& found = again->found;
  if (record.standing != Standing::flaky)
    record.standing = found.recurrence.is_flaky() ? Standing::flaky : Standing::open;
  record.signature = found.violation.signature();
  record.sanitized = found.sanitized;
  if (is_stall(found.violation)) inbox_.expect_stalls(found.violation);
  found.needs = recorded && recorded->needs ? recorded->needs : needs_of(*again->worker, found);
  record.finding = std::move(found);
}

void Triage::replay_findings() {
  for (FindingRecord& record : records_) replay_finding(record);
  revise_exclusions();
  for (const fs::path& input : folder_.released_inputs(state_.findings))
    fs::rename(input, folder_.inbox() / ("held-" + input.filename().string()));
}

void Triage::clear_inbox() {
  for (const fs::path& input : inbox_.waiting()) {
    const bool is_text = input.extension() == ".gc";
    Scenario scenario =
        is_text ? java::parse_scenario(read_source(input)) : decode(read_input(input));
    if (!is_text) fit(scenario, plan_);
    if (is_text && plan_.profile.obstacle(scenario.settings)) fit_settings(scenario, plan_);

    std::optional<Violation> seen = Inbox::seen(input);
    // What an earlier run left may be one more input for a bug that has been fixed since.
    const auto is_fixed = [&](const FindingRecord& record) {
      return record.standing == Standing::fixed && record.signature == seen->signature();
    };
    if (seen && std::ranges::count(left_over_, input) != 0 &&
        std::ranges::any_of(records_, is_fixed))
      seen.reset();
    if (!seen) Exclusions{exclusions().without, {}}.apply(scenario, 0);

    // An input that is not certain to have failed is only a slow one, or another subject's.
    std::optional<Failure> failure = replay(scenario, std::nullopt, is_text ? runs_to_pass : 1);
    if (!failure && seen)
      failure = {&fuzzed_, {{scenario, *seen}, {0, 1}, std::nullopt, fuzzed_.spec().sanitized}};
    const auto violation = failure ? std::optional(failure->found.violation) : std::nullopt;
    if (failure && !inbox_.ignores(*violation)) account_for(input, std::move(*failure));
    inbox_.done(input, violation);
  }
}

// An input that needs all that a finding needs is one more for that finding. If it still fails
// without one of those, it goes on without it, so that it cannot shrink into that finding.
const FindingRecord* Triage::explain_by_trial(Failure& failure) {
  Counterexample& found = failure.found;
  for (const FindingRecord& record : records_) {
    if (!is_open_as(record, found.violation)) continue;
    const Ingredients needs = needs_in(record);
    const auto is_needed = [&](const Ingredient& need) {
      Scenario without = found.scenario;
      if (!need.leave_out(without)) return false;
      auto other = replay(std::move(without), std::nullopt);
      if (other) failure = std::move(*other);
      return !other;
    };
    // With no needs, only the whole pipeline could tell. That is dear, so the first few hundred
    // inputs are sampled. After those it slows the fuzzers, which keeps the folder small.
    const std::size_t held = folder_.held_by(record).size();
    const bool is_sampled = held >= 256 || std::has_single_bit(held);
    if (needs.empty() ? !is_sampled || is_leak(found.violation)
                      : std::ranges::all_of(needs, is_needed))
      return &record;
  }
  return nullptr;
}

void Triage::account_for(const fs::path& input, Failure failure) {
  const FindingRecord* finding = explain_by_trial(failure);
  if (finding == nullptr) {
    Counterexample& found = failure.found;
    const auto is_alike = [&](const FindingRecord& each) {
      return is_open_as(each, found.violation);
    };
    if (std::ranges::none_of(records_, is_alike)) listener_.on_failure(found.violation);
    if (is_leak(found.violation)) {
      found.recurrence = {};
    } else {
      found = investigate(*failure.worker, found,
                          {.keep_policy = plan_.policy.has_value(), .exclusions = exclusions()});
    }
    if (interrupted) throw Interrupted{};

    const std::string needs = to_string(found.needs.value_or(Ingredients{}));
    const auto same = std::ranges::find_if(records_, [&](const FindingRecord& each) {
      return is_alike(each) && (!found.needs || to_string(needs_in(each)) == needs);
    });
    finding = same != records_.end() ? &*same : &record(failure);
  }
  folder_.hold(input, *finding);
}

const FindingRecord& Triage::record(const Failure& failure) {
  Counterexample found = failure.found;
  // What has been gained by the deadline is kept.
  if (found.recurrence.failures == 0 || !found.needs) {
    const std::size_t statements = found.scenario.statements.size();
    found.scenario = runnable(std::move(found.scenario), plan_.profile);
    if (found.scenario.statements.size() != statements) found.violation.statement.reset();
  }
  const fs::path path = Saver(folder_.findings(), failure.worker->spec()).save(found);
  const std::string file = path.lexically_relative(folder_.root());
  std::erase_if(records_, [&](const FindingRecord& each) { return each.file == file; });
  records_.push_back({found.recurrence.is_flaky() ? Standing::flaky : Standing::open,
                      found.violation.signature(), file, found.sanitized, 1, found});
  folder_.save(state_);
  listener_.on_finding(records_.back());
  revise_exclusions();
  return records_.back();
}

}  // namespace tenure::fuzz

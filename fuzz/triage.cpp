#include "tenure/fuzz/triage.hpp"

#include <algorithm>

#include "tenure/fuzz/encoding.hpp"
#include "tenure/fuzz/target.hpp"
#include "tenure/java/reading.hpp"
#include "tenure/properties/checker/reuse.hpp"
#include "tenure/properties/search/counterexample.hpp"
#include "tenure/properties/search/crew.hpp"
#include "tenure/properties/search/recorded_failure.hpp"
#include "tenure/properties/shrinker/shrinker.hpp"
#include "tenure/properties/worker/autopsy.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure::fuzz {

namespace fs = std::filesystem;

namespace {

constexpr int rounds_to_pass = 5;  // on each build, before a failure is taken not to come back

SubjectSpec build_of(const CampaignState& state, bool sanitized,
                     std::optional<std::chrono::duration<double>> timeout) {
  SubjectSpec spec = sanitized ? find_fuzzed(state.subject) : find_subject(state.subject);
  spec.timeout = timeout;
  return spec;
}

}  // namespace

Triage::Triage(const CampaignFolder& folder, CampaignState& state, Inbox& inbox,
               std::optional<std::chrono::duration<double>> timeout, Listener listener)
    : folder_(folder),
      state_(state),
      inbox_(inbox),
      listener_(std::move(listener)),
      sanitized_(build_of(state, true, timeout)),
      plain_(build_of(state, false, timeout)) {
  require_fuzzable(plain_.profile());
  sanitized_.profile();
  plan_.profile = plain_.probed_profile();
  if (!state.policy.empty()) plan_.policy = parse_policy(state.policy);
}

void Triage::watch(std::optional<std::chrono::steady_clock::time_point> deadline,
                   const std::function<void()>& heartbeat) {
  for (Worker* worker : {&plain_, &sanitized_}) {
    worker->deadline = deadline;
    worker->heartbeat = heartbeat;
  }
}

std::optional<Triage::Replay> Triage::replay(Scenario& scenario, int rounds, bool sanitized_first) {
  std::array workers{&plain_, &sanitized_};
  if (sanitized_first) std::ranges::reverse(workers);
  for (int round = 0; round < rounds; ++round) {
    for (Worker* worker : workers) {
      const auto run = [&](const Scenario& each) {
        worker->restart();
        return worker->check(each, {.lenient = true});
      };
      if (auto violation = check_with_reuse(scenario, plan_.profile, run).violation) {
        return Replay{worker, std::move(*violation), round == 0};
      }
    }
  }
  return std::nullopt;
}

// A finding is fixed when its file passes, not when it fails in other words than before.
void Triage::replay_findings() {
  for (FindingRecord& record : state_.findings.records) {
    Source source = read_source(folder_.root() / record.file);
    Scenario scenario = java::parse_scenario(source);
    const std::optional<Replay> again = replay(scenario, rounds_to_pass, record.sanitized);
    if (!again) {
      if (record.standing == Standing::fixed || !is_replayable(record)) continue;
      if (const auto doubt = doubt_of_fix(sanitized_, {std::move(source), std::move(scenario)})) {
        listener_.on_doubt(record, *doubt);
      } else {
        record.standing = Standing::fixed;
      }
      continue;
    }
    if (record.standing != Standing::flaky)
      record.standing = again->at_once ? Standing::open : Standing::flaky;
    record.signature = again->violation.signature();
    record.sanitized = again->worker->spec().sanitized;
    if (is_stall(again->violation)) inbox_.expect_stalls();
    if (record.standing == Standing::open) {
      bugs_of(*again->worker).learn(*again->worker, record.file, {scenario, again->violation});
    }
  }
}

void Triage::clear_inbox() {
  for (const fs::path& input : inbox_.waiting()) {
    const bool is_text = input.extension() == ".gc";
    Scenario scenario =
        is_text ? java::parse_scenario(read_source(input)) : decode(read_input(input));
    if (!is_text) fit(scenario, plan_);
    if (is_text && plan_.profile.obstacle(scenario.settings)) fit_settings(scenario, plan_);
    const std::optional<Violation> seen = Inbox::seen(input);
    const bool is_repeat = seen && inbox_.is_explained(*seen);
    // An input that is not certain to have failed is only a slow one, or another subject's.
    const bool failed = account_for(scenario, is_repeat ? std::nullopt : seen,
                                    is_repeat || !(seen || is_text) ? 1 : rounds_to_pass);
    inbox_.done(input, failed || is_repeat);
  }
}

// Of a failure that does not always come back, nothing is known but its signature.
bool Triage::is_known(Worker& worker, const Finding& finding) {
  const Violation& violation = finding.violation;
  const auto matches = [&](const FindingRecord& record) {
    const bool by_signature = finding.flaky || (!is_replayable(record) && !violation.frame.empty());
    return by_signature && record.standing != Standing::fixed &&
           record.signature == violation.signature();
  };
  if (std::ranges::any_of(state_.findings.records, matches)) return true;
  return !finding.flaky && !is_leak(violation) && bugs_of(worker).recognize(worker, finding);
}

// Returns whether the scenario fails or was seen to, in which case there is now a finding for it.
bool Triage::account_for(Scenario& scenario, const std::optional<Violation>& seen, int rounds) {
  const std::optional<Replay> again = replay(scenario, rounds);
  if (!again && !seen) return false;
  Worker& worker = again ? *again->worker : sanitized_;
  Finding finding = again ? Finding{scenario, again->violation, !again->at_once}
                          : Finding{scenario, *seen, !is_leak(*seen)};
  if (is_known(worker, finding)) return true;

  const bool shrinks = again && again->at_once;
  if (shrinks) {
    listener_.on_failure(finding.violation);
    // So that it does not slide into a bug that has been found already.
    const auto is_old = [&](const Finding& each) {
      return bugs_of(worker).resembles_one(plan_.profile, each);
    };
    ShrinkOptions options{.keep_policy = plan_.policy.has_value()};
    if (!is_old(finding)) options.shuns = is_old;
    finding = shrink(worker, scenario, finding.violation, options);
  }
  if (interrupted) throw Interrupted{};
  if (!shrinks || finding.flaky || finding.interrupted) {
    const std::size_t statements = finding.scenario.statements.size();
    finding.scenario = runnable(std::move(finding.scenario), plan_.profile);
    if (finding.scenario.statements.size() != statements) finding.violation.statement.reset();
  }
  // What has been gained by the deadline is kept.
  if (finding.interrupted || !is_known(worker, finding)) record(worker, finding);
  return true;
}

void Triage::record(Worker& worker, const Finding& finding) {
  const fs::path file = save_counterexample(finding, worker.spec(), folder_.findings());
  const FindingRecord record{finding.flaky ? Standing::flaky : Standing::open,
                             finding.violation.signature(), file.lexically_relative(folder_.root()),
                             worker.spec().sanitized};
  std::erase_if(state_.findings.records,
                [&](const FindingRecord& each) { return each.file == record.file; });
  state_.findings.records.push_back(record);
  folder_.save(state_);
  listener_.on_finding(finding, record);
  if (is_replayable(record) && !finding.interrupted)
    bugs_of(worker).learn(worker, record.file, finding);
}

}  // namespace tenure::fuzz

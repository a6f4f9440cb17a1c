#include "tenure/fuzz/campaign.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <thread>

namespace tenure::fuzz {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

namespace {

constexpr std::uint64_t enough_tries = 1000;
constexpr std::uint64_t few_tries = 20;  // at the end, when no more are to come

constexpr double head_start = 1;  // seconds in which only the sanitized fuzzers run
constexpr double explorers_share = 0.85;

// With no sanitizer to stop it, such a bug may damage memory that only a later input trips over.
bool may_corrupt_memory(const FindingRecord& record) {
  return record.standing != Standing::fixed &&
         (record.sanitized || record.signature.starts_with(name_of(Rule::crash)));
}

std::uint64_t sum(const std::list<Fuzzer>& fuzzers, std::atomic<std::uint64_t> Scoreboard::*count) {
  std::uint64_t total = 0;
  for (const Fuzzer& fuzzer : fuzzers) total += fuzzer.scoreboard().*count;
  return total;
}

}  // namespace

Campaign::Campaign(const fs::path& folder, Options options)
    : options_(std::move(options)),
      folder_(folder),
      state_(open_campaign(folder_, options_.choice, options_.merged)),
      triage_(load_subject()) {
  folder_.save(state_);
}

// A new campaign is not saved until its subject has loaded, since the name may be a slip.
Triage Campaign::load_subject() try {
  return {folder_, state_, inbox_, options_.without, options_.timeout, options_.listener};
} catch (const InputError& error) {
  state_.error = error.what();
  if (state_.runs != 0) folder_.save(state_);
  throw;
}

Campaign::Gaps Campaign::run(std::optional<Seconds> time, unsigned jobs, std::uint64_t seed) {
  encode_scenarios_in_corpus();
  std::vector<std::string> corpora{fs::absolute(folder_.corpus())};
  if (const fs::path seeds = libexec_directory() / "seeds"; fs::exists(seeds))
    corpora.push_back(fs::absolute(seeds / ""));
  if (time) end_ = began_ + std::chrono::duration_cast<Clock::duration>(*time);
  try {
    triage_.watch(end_, nullptr);
    triage_.measure_subject();
  } catch (const Interrupted&) {
    // The fuzzers can do without measures.
  }
  for (unsigned job = 0; job < jobs; ++job) add_job();
  std::atomic<std::uint64_t> next_seed = seed;
  conduct([&](Fuzzer& fuzzer) { fuzzer.fuzz(corpora, next_seed++); });

  Tally tally;
  for (const Fuzzer& fuzzer : fuzzers_) tally += fuzzer.scoreboard().tally;
  const std::uint64_t runs = state_.runs - before_.runs;
  const std::uint64_t failed = std::min(runs, state_.failing_runs - before_.failing_runs);
  const Profile& profile = triage_.plan().profile;
  const Cases cases{runs - std::min(runs, failed + tally.unfinished), failed, tally.unfinished};
  return {hardly_exercised(tally, cases, profile), triage_.exclusions(), inbox_.ignored(),
          not_checked(profile, tally.omissions)};
}

Fuzzer& Campaign::add_fuzzer(SubjectSpec subject, std::function<double()> allowance) {
  const auto should_stop = [this](bool between_steps) {
    return interrupted || failed_ ||
           (between_steps && end_ && Clock::now() >= *end_ && has_evidence());
  };
  subject.timeout = options_.timeout;
  return fuzzers_.emplace_back(
      Fuzzer::Setup{std::move(subject), triage_, inbox_, should_stop, std::move(allowance)});
}

// A job is a sanitized fuzzer and an explorer, which share one processor. Each runs what the other
// adds to the corpus.
void Campaign::add_job() {
  const Scoreboard* explored = nullptr;
  if (std::optional<SubjectSpec> explorer = find_explorer(state_.subject)) {
    const auto share = [this] {
      return may_explore_ ? (seconds_so_far() - head_start) * explorers_share : 0;
    };
    explored = &add_fuzzer(std::move(*explorer), share).scoreboard();
  }
  add_fuzzer(triage_.fuzzed(), [this, explored] {
    return seconds_so_far() - (explored != nullptr ? explored->seconds_used.load() : 0);
  });
}

// However short the time, a campaign does not end before it has checked something.
bool Campaign::has_evidence() const {
  return sum(fuzzers_, &Scoreboard::allocations) != 0 ||
         sum(fuzzers_, &Scoreboard::runs) >= enough_tries ||
         std::ranges::any_of(fuzzers_,
                             [](const Fuzzer& fuzzer) { return fuzzer.failing_runs != 0; });
}

void Campaign::conduct(const std::function<void(Fuzzer&)>& work) {
  triage_.watch(end_ ? std::optional(*end_ + overtime) : std::nullopt, [this] {
    report_progress();
    if (failed_) throw Interrupted{};
  });
  state_.error.clear();

  std::atomic<unsigned> working = static_cast<unsigned>(fuzzers_.size());
  const auto guarded = [this](const auto& action) {
    try {
      action();
    } catch (...) {
      fail(std::current_exception());
    }
  };
  {
    std::vector<std::jthread> threads;
    guarded([&] {
      for (Fuzzer& fuzzer : fuzzers_) {
        threads.emplace_back([&, fuzzer = &fuzzer] {
          guarded([&] { work(*fuzzer); });
          --working;
        });
      }
      keep_findings(working);
    });
  }
  add_up();
  guarded([this] { require_allocations(few_tries); });
  try {
    if (error_) std::rethrow_exception(error_);
  } catch (const std::runtime_error& error) {
    state_.error = error.what();
    guarded([this] { folder_.save(state_); });
    throw;
  }
  folder_.save(state_);
}

void Campaign::keep_findings(const std::atomic<unsigned>& working) {
  const auto pause = [this] {
    std::this_thread::sleep_for(20ms);
    report_progress();
  };
  try {
    triage_.replay_findings();
    for (; working != 0; pause()) triage_.clear_inbox();
    triage_.clear_inbox();
  } catch (const Interrupted&) {
    // What is left in the inbox waits for the next run.
  }
  while (working != 0) pause();
}

void Campaign::fail(std::exception_ptr error) {
  if (!failed_.exchange(true)) error_ = std::move(error);
}

void Campaign::require_allocations(std::uint64_t tries) const {
  const std::uint64_t refusals = sum(fuzzers_, &Scoreboard::refusals);
  if (sum(fuzzers_, &Scoreboard::allocations) != 0 || refusals < tries) return;
  throw InputError(fmt::format(
      "subject {} gave an impossible answer: allocate() returned 0 for all of {} objects",
      state_.subject, refusals));
}

// An error is kept for later, since a shrinker would take it for the subject's refusal.
void Campaign::report_progress() try {
  if (Clock::now() - saved_ < 500ms) return;
  saved_ = Clock::now();
  add_up();
  may_explore_ = std::ranges::none_of(state_.findings.records, may_corrupt_memory);
  require_allocations(enough_tries);
  folder_.save(state_);
  options_.on_progress(state_);
} catch (const std::runtime_error&) {
  fail(std::current_exception());
}

void Campaign::add_up() {
  state_.seconds = before_.seconds + seconds_so_far();
  state_.runs = before_.runs + sum(fuzzers_, &Scoreboard::runs);
  state_.steps = before_.steps + sum(fuzzers_, &Scoreboard::steps);
  state_.collections = before_.collections + sum(fuzzers_, &Scoreboard::collections);
  state_.failing_runs = before_.failing_runs;
  for (const Fuzzer& fuzzer : fuzzers_) {
    state_.failing_runs += fuzzer.failing_runs;
    state_.edges = std::max(state_.edges, fuzzer.edges.load());
    state_.features = std::max(state_.features, fuzzer.features.load());
  }
}

Findings findings_of(const CampaignFolder& folder, const CampaignState& state) {
  Findings findings = state.findings;
  for (const fs::path& input : Inbox(folder.inbox()).waiting()) {
    findings.records.push_back(
        {.standing = Standing::waiting, .file = input.lexically_relative(folder.root())});
  }
  return findings;
}

Conclusion conclude(const Findings& findings, const CampaignState& state) {
  const std::uint64_t passed = state.runs - std::min(state.runs, state.failing_runs);
  return findings.conclude({.passed = state.error.empty() ? passed : 0});
}

}  // namespace tenure::fuzz

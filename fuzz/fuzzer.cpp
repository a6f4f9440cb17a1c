#include "tenure/fuzz/fuzzer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <thread>

#include "tenure/properties/worker/autopsy.hpp"

namespace tenure::fuzz {
namespace {

using namespace std::chrono_literals;
using protocol::Message;

// The number after the last `label`, or 0.
std::uint64_t last_number(const std::string& output, std::string_view label) {
  const std::size_t at = output.rfind(label);
  return at == std::string::npos ? 0
                                 : std::strtoull(output.c_str() + at + label.size(), nullptr, 10);
}

// ASan holds back freed memory, as much as the user tells it to.
Bytes leak_bytes() {
  const char* options = std::getenv("ASAN_OPTIONS");
  return (512 + 2 * last_number(options != nullptr ? options : "", "quarantine_size_mb=")) * mib;
}

// Signals, time and memory are the supervisor's to judge, so libFuzzer is left none of them.
std::vector<std::string> libfuzzer_arguments(std::uint64_t seed) {
  std::vector<std::string> arguments{
      fmt::format("-seed={}", seed), fmt::format("-max_len={}", max_input_bytes), "-len_control=0",
      "-timeout=0", "-rss_limit_mb=0", "-detect_leaks=0", "-report_slow_units=1000000",
      "-exact_artifact_path=/dev/null", "-shuffle=0",
      // The model's features are so many that, at the usual threshold, keeping count of the rare
      // ones takes a quarter of the time.
      "-entropic_feature_frequency_threshold=15"};
  for (const char* signal :
       {"segv", "bus", "abrt", "ill", "fpe", "int", "term", "xfsz", "usr1", "usr2"}) {
    arguments.push_back(fmt::format("-handle_{}=0", signal));
  }
  return arguments;
}

}  // namespace

void Fuzzer::fuzz(const std::vector<std::string>& corpora, std::uint64_t seed) {
  orders_ = {setup_.triage.plan()};
  for (Dice seeds(seed); !setup_.should_stop(true);) {
    if (setup_.allowance() <= 0 || setup_.inbox.is_crowded()) {
      std::this_thread::sleep_for(Watchdog::tick);
      continue;
    }
    if (const unsigned now = setup_.triage.revision; std::exchange(revision_, now) != now) {
      orders_.killers.clear();
      orders_.resume_at = 0;
    }
    orders_.exclusions = setup_.triage.exclusions();
    std::vector<std::string> arguments = libfuzzer_arguments(seeds.between(1, 0x7fffffff));
    arguments.insert(arguments.end(), corpora.begin(), corpora.end());
    supervise(std::move(arguments), nullptr);
  }
}

void Fuzzer::measure(std::vector<std::string> inputs, const OnMeasured& on_measured) {
  orders_ = {setup_.triage.plan(), true, std::move(inputs)};
  while (!setup_.should_stop(true) && !supervise({}, on_measured)) {
  }
}

void Fuzzer::read_figures(const Supervisor& supervisor) {
  const std::string output = supervisor.last_output();
  edges = std::max(edges.load(), last_number(output, " cov: "));
  features = std::max(features.load(), last_number(output, " ft: "));
}

// A subject may stall on most inputs. So once one stall has had its full time, a fuzzer gives up on
// the next ones early, and leaves it to the campaign to try them again.
void Fuzzer::tick(const Supervisor& supervisor, bool between_steps) {
  scoreboard_->seconds_allowed = setup_.inbox.is_crowded() ? -1 : setup_.allowance();
  patience_ = Patience::full(true, setup_.subject.timeout);
  patience_.leak_bytes = leak_bytes();
  const std::optional<unsigned> doublings = setup_.inbox.false_stalls();
  const StepTime::Seconds early = 20ms * std::exp2(doublings.value_or(0));
  is_patient_ = !doublings || early >= patience_.step.blocked;
  if (!is_patient_) {
    patience_.step = {early, early, early};
    patience_.computing_per_gib = 200 * early;
  }

  const auto now = std::chrono::steady_clock::now();
  const bool is_outdated = !orders_.measure && revision_ != setup_.triage.revision;
  const bool stops = setup_.should_stop(between_steps) || (is_outdated && between_steps);
  if (stops || now >= next_reading_) {
    next_reading_ = now + 250ms;
    read_figures(supervisor);
  }
  if (stops) throw Stopped{};
}

std::string Fuzzer::last_input() const {
  return {scoreboard_->input.data(), std::min(scoreboard_->input_size.load(), max_input_bytes)};
}

void Fuzzer::post(const Sighting& sighting) {
  if (setup_.inbox.post(sighting)) ++failing_runs;
}

void Fuzzer::post_end(Violation violation) {
  const std::size_t hash = std::hash<std::string>{}(last_input());
  orders_.killers.insert(std::ranges::lower_bound(orders_.killers, hash), hash);
  const bool certain = is_patient_ || violation.rule == Rule::crash || is_leak(violation);
  post({last_input(), std::move(violation), certain});
}

// One process, from its start to its end. True if it ended because it was done.
bool Fuzzer::supervise(std::vector<std::string> arguments, const OnMeasured& on_measured) {
  Supervisor supervisor(setup_.subject);
  const std::uint64_t runs_before = scoreboard_->runs;
  try {
    supervisor.start({std::move(arguments),
                      {fmt::format("{}=1", campaign_variable)},
                      {scoreboard_.file().get()}},
                     [&](bool moved) { tick(supervisor, moved); });
    const bool is_done = listen(supervisor, on_measured);
    orders_.resume_at = scoreboard_->loaded;
    orders_.first_input.reset();
    kills_in_a_row_ = 0;
    return is_done;
  } catch (const Killed& killed) {
    const std::uint64_t runs = scoreboard_->runs - runs_before;
    kills_in_a_row_ = runs > 1 ? 1 : kills_in_a_row_ + 1;
    killed.note(kills_in_a_row_);
    if (runs != 0) orders_.first_input = last_input();
    if (runs != 0 && orders_.measure) --scoreboard_->measured;
  } catch (const Stopped&) {
    // The campaign is over, or has other orders.
  }
  return false;
}

bool Fuzzer::listen(Supervisor& supervisor, const OnMeasured& on_measured) {
  const auto on_tick = [&](bool moved) { tick(supervisor, moved); };
  const std::uint64_t runs_before = scoreboard_->runs;
  on_tick(false);
  for (supervisor.send(Message()(orders_));; on_tick(true)) {
    auto outcome = supervisor.await(patience_, on_tick);
    if (auto* end = std::get_if<Violation>(&outcome)) {
      if (scoreboard_->runs == runs_before) {
        throw InputError(fmt::format("the fuzzer ended before its first input: {}\n{}", end->actual,
                                     end->output));
      }
      read_figures(supervisor);
      post_end(std::move(*end));
      return false;
    }
    Note note;
    std::get<Message>(outcome)(note);
    switch (note.kind) {
      case Note::Kind::violation:
        post({std::move(note.text), std::move(note.violation)});
        break;
      case Note::Kind::measured:
        on_measured(note.text, note.features);
        break;
      case Note::Kind::done:
        return true;
      case Note::Kind::error:
        throw InputError(note.text);
    }
  }
}

}  // namespace tenure::fuzz

#include "tenure/fuzz/supervised.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <ctime>
#include <thread>

#include "tenure/fuzz/coverage.hpp"
#include "tenure/properties/worker/process.hpp"
#include "tenure/properties/worker/stack_walker.hpp"

namespace tenure::fuzz {
namespace {

using protocol::Message;

Orders receive_orders() {
  Orders orders;
  SubjectProcess::receive()(orders);
  return orders;
}

}  // namespace

bool Supervised::is_wanted() { return std::getenv(campaign_variable) != nullptr; }

Supervised::Supervised(Describe linked_in, Features features)
    : process_(linked_in),
      scoreboard_(*static_cast<Scoreboard*>(map_shared(scoreboard_descriptor, sizeof(Scoreboard)))),
      orders_(receive_orders()),
      target_(process_.subject(), orders_.plan, process_.board().position),
      features_(features) {
  if (orders_.measure) measure();
  if (orders_.first_input) passes(*orders_.first_input);
}

void Supervised::end_with(Note note) {
  process_.send(Message()(note));
  while (true) SubjectProcess::receive();
}

bool Supervised::passes(std::string_view input) {
  scoreboard_.input_size = input.copy(scoreboard_.input.data(), scoreboard_.input.size());
  ++scoreboard_.runs;
  std::optional<Violation> violation;
  Tally tally;
  try {
    const auto run = [&](bool again) {
      Tally unwanted;
      return Verdict{target_.run(input, features_, again ? unwanted : tally)};
    };
    violation = process_.run(run).violation;
  } catch (const InputError& error) {
    end_with({Note::Kind::error, error.what()});
  }
  scoreboard_.steps += process_.board().position.step;
  scoreboard_.collections += tally.minor_collections + tally.full_collections;
  scoreboard_.allocations += tally.allocations;
  scoreboard_.refusals += tally.refusals;
  scoreboard_.tally += tally;
  if (!violation) return true;
  std::ranges::fill(features_, 0);
  Note note{Note::Kind::violation, std::string(input), std::move(*violation)};
  process_.send(Message()(note));
  return false;
}

void Supervised::measure() {
  Coverage coverage(features_);
  while (scoreboard_.measured < orders_.inputs.size()) {
    const std::string& input = orders_.inputs[scoreboard_.measured++];
    const bool passed = passes(input);
    Note note{.kind = Note::Kind::measured, .text = input, .features = coverage.take()};
    if (passed) process_.send(Message()(note));
  }
  end_with({Note::Kind::done});
}

void Supervised::wait_for_turn() {
  const double now = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  scoreboard_.seconds_used += now - std::exchange(seconds_booked_, now);
  while (scoreboard_.seconds_used > scoreboard_.seconds_allowed) {
    process_.board().position.beat();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
}

void Supervised::run(std::string_view input) {
  wait_for_turn();
  // libFuzzer has registered for exit() and a sanitizer's report since we started, and would hide
  // them.
  if (++offered_ == 1) walk_stack_at_exit();
  if (is_loading_) scoreboard_.loaded = offered_;
  std::string allowed;
  if (!orders_.exclusions.empty()) {
    Scenario scenario = decode(input);
    if (orders_.exclusions.apply(scenario, std::hash<std::string_view>{}(input)))
      input = allowed = encode(scenario);
  }
  const std::size_t hash = std::hash<std::string_view>{}(input);
  if (offered_ > orders_.resume_at && !std::ranges::binary_search(orders_.killers, hash))
    passes(input);
  features_.back() = 1;  // libFuzzer gives up if no stored input shows any coverage
}

void Supervised::start_mutating() {
  if (!std::exchange(is_loading_, false)) return;
  scoreboard_.loaded = 0;
  if (orders_.resume_at != 0) end_with({Note::Kind::done});
}

}  // namespace tenure::fuzz

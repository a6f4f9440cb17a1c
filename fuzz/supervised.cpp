#include "tenure/fuzz/supervised.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <thread>

#include "tenure/fuzz/coverage.hpp"
#include "tenure/fuzz/pace.hpp"
#include "tenure/properties/worker/process.hpp"
#include "tenure/properties/worker/stack_walker.hpp"

namespace tenure::fuzz {
namespace {

using protocol::Message;

Orders receive_orders() {
  Orders orders;
  SubjectProcess::receive()(orders);
  std::ranges::sort(orders.killers);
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
    const SubjectProcess::Case watched(process_.board());
    violation = target_.run(input, features_, tally);
  } catch (const InputError& error) {
    end_with({Note::Kind::error, error.what()});
  }
  if (is_scout_) {
    --scoreboard_.runs;  // it is run again
    return !violation;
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

// False in this process, once the copy has ended and the campaign has heard how.
bool Supervised::is_new_copy() {
  scoreboard_.survived = false;
  std::optional<int> status;
  try {
    status = process_.fork_copy();
  } catch (const InputError& error) {
    end_with({Note::Kind::error, error.what()});
  }
  if (!status) {
    seconds_booked_ = 0;
    return true;
  }
  if (!scoreboard_.survived) {
    Note note{.kind = Note::Kind::copy_ended, .status = *status};
    process_.send(Message()(note));
    SubjectProcess::receive();
  }
  process_.resume();
  return false;
}

// A stored input that has killed this fuzzer is left out. After one, a copy goes ahead through the
// rest as a scout, and this process loads as far as the scout has survived.
bool Supervised::is_safe_to_load(std::string_view input) {
  const std::uint64_t index = stored_inputs_++;
  if (std::ranges::binary_search(orders_.killers, std::hash<std::string_view>{}(input)))
    return false;
  if (!is_scout_ && (!next_killer_ || index > *next_killer_)) {
    if (!scoreboard_.corpus_kills || !SubjectProcess::can_be_copied()) return true;
    scoreboard_.scouted = index;
    is_scout_ = is_new_copy();
    next_killer_ = scoreboard_.survived ? ~std::uint64_t{0} : scoreboard_.scouted.load();
  }
  if (is_scout_) scoreboard_.scouted = index;
  return is_scout_ || index != *next_killer_;
}

// Returns in each copy. A process that cannot be copied goes on itself.
void Supervised::go_on_in_copies(Clock::time_point until) {
  if (!SubjectProcess::can_be_copied()) return;
  while (!is_new_copy()) {
    if (Clock::now() >= until) end_with({Note::Kind::done});
  }
}

void Supervised::measure() {
  Coverage coverage(features_);
  go_on_in_copies(Clock::time_point::max());
  while (scoreboard_.measured < orders_.inputs.size()) {
    const std::string& input = orders_.inputs[scoreboard_.measured++];
    const bool passed = passes(input);
    Note note{.kind = Note::Kind::measured, .text = input, .features = coverage.take()};
    if (passed) process_.send(Message()(note));
  }
  end_with({Note::Kind::done});
}

void Supervised::wait_for_turn() {
  const double now = processor_time().count();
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
  if (!std::exchange(has_run_, true)) walk_stack_at_exit();
  if (life_ != 0 || is_safe_to_load(input)) passes(input);
  features_.back() = 1;  // libFuzzer gives up if no stored input shows any coverage
}

// The first call comes when the corpus is loaded. In time the campaign starts another fuzzer, which
// loads what the copies have found.
std::uint64_t Supervised::start_mutating() {
  if (life_ != 0) return life_;
  if (is_scout_) {
    scoreboard_.survived = true;
    _exit(0);
  }
  const Clock::time_point loaded = Clock::now();
  go_on_in_copies(loaded +
                  std::max<Clock::duration>(std::chrono::seconds(10), 10 * (loaded - start_)));
  return life_ = ++scoreboard_.lives;
}

}  // namespace tenure::fuzz

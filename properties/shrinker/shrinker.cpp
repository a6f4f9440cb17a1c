#include "tenure/properties/shrinker/shrinker.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <utility>

#include "tenure/properties/shrinker/order.hpp"
#include "tenure/properties/shrinker/sweep.hpp"
#include "tenure/properties/shrinker/trials.hpp"
#include "tenure/scenario/limits.hpp"

namespace tenure {
namespace {

// The stretches that a pass is given.
enum class Scope : std::uint8_t {
  whole,
  parts,      // halves, quarters and so on, while they are few
  stretches,  // the same, down to single statements
  statements,
  every_statement,  // with none skipped, however long it gains nothing
};

struct Turn {
  Pass pass;
  Scope scope;
  bool waits = false;      // until the turns before it gain nothing
  bool is_detour = false;  // its edits need not make the scenario simpler, if deleting then does
};

// The bold and the cheap come first.
constexpr auto turns = std::to_array<Turn>({
    {delete_stretch, Scope::parts},

    {.pass = delete_alike, .scope = Scope::whole, .waits = true},
    {fold_series, Scope::whole},
    {summarize, Scope::parts},
    {simplify_settings, Scope::whole},
    {.pass = ask_for_collections, .scope = Scope::whole, .is_detour = true},

    {.pass = delete_stretch, .scope = Scope::stretches, .waits = true},
    {summarize, Scope::statements},
    {fill_by_loop, Scope::statements},
    {merge_variables, Scope::statements},
    {replace_statement, Scope::statements},
    {lower_numbers, Scope::statements},
    {lower_together, Scope::statements},
    {delete_and_make_up, Scope::statements},

    // A small heap makes other edits possible, so it stays until they are done.
    {.pass = use_default_heap, .scope = Scope::whole, .waits = true},
    {delete_stretch, Scope::every_statement},
});

constexpr std::size_t most_parts = 16;
constexpr std::size_t whole = std::numeric_limits<std::size_t>::max();
// To try each of so many statements takes seconds, and the time grows with the square.
constexpr std::size_t most_to_try_each = 5000;
constexpr std::uint64_t most_to_unroll = 1'000'000;  // steps, for the memory that they take
// An edit may trade statements for work, but it may also put a collection into a long loop.
constexpr Work fuel_for(Work work) { return 4 * work + 50'000; }

// NOLINTBEGIN(misc-no-recursion): a detour takes no detour
class Shrinker {
 public:
  Shrinker(const ShrinkTest& test, const Profile& profile, const Finding& found,
           const ShrinkOptions& options)
      : test_(test),
        profile_(profile),
        options_(options),
        trials_(test, profile, options, found.violation),
        current_{found},
        best_{found} {}

  Finding run() {
    Finding& result = best_.finding;
    try {
      start();
      descend();
      result.interrupted = result.scenario.statements.size() > most_to_try_each;
    } catch (const Interrupted&) {
      result.interrupted = true;
    }
    result.scenario.terse = profile_.claims == 0 && !profile_.policy;
    result.attempts = trials_.attempts();
    return result;
  }

 private:
  [[nodiscard]] const Scenario& scenario() const { return current_.finding.scenario; }
  [[nodiscard]] std::size_t lines() const { return scenario().statements.size(); }
  [[nodiscard]] Work fuel() const {
    return current_.work != 0 ? fuel_for(current_.work) : first_fuel_;
  }

  // The dearer an attempt is, the sooner a pass that gains nothing only samples its edits.
  [[nodiscard]] std::size_t patience() const {
    constexpr Work in_vain = 1'000'000;
    const Violation& violation = current_.finding.violation;
    // To start a process for each case, or to wait for a hang, dwarfs all other work.
    const bool is_slow = profile_.has(TENURE_PROCESS_PER_CASE) || violation.rule >= Rule::hang;
    const Work each = is_slow ? in_vain : std::max(current_.work, violation.step) + lines() + 1;
    return std::clamp<Work>(in_vain / each, 16, 256);
  }

  // Learns how much fuel the failure takes, and drops the statements that cannot run.
  void start() {
    Scenario first = scenario();
    tidy(first);
    // A subject that dies cannot say how much it had burnt, only that it had enough.
    first_fuel_ = fuel_for(4 * current_.finding.violation.step);
    while (test_({&first, 1}, first_fuel_ / 2).front().unfinished) first_fuel_ *= 8;
    std::optional<Failure> failure = trials_.fails(first, fuel());
    // A statement in a loop may be skipped in only some rounds.
    if (!failure && count_steps(first.statements) <= most_to_unroll) {
      unroll(first);
      failure = trials_.fails(std::move(first), fuel());
    }
    if (!failure) return;
    best_ = *failure;
    adopt(std::move(*failure));
  }

  void adopt(Failure failure) {
    current_ = std::move(failure);
    // What follows the failing statement has not run, unless both are in a loop.
    if (const auto last = current_.finding.violation.statement; last && *last + 2 < lines()) {
      Scenario cut = scenario();
      erase_statements(cut, *last + 1, lines());
      tidy(cut);
      if (auto shorter = trials_.fails(std::move(cut), fuel())) current_ = std::move(*shorter);
    }
    if (!is_simpler(scenario(), best_.finding.scenario)) return;
    best_ = current_;
    best_.finding.attempts = trials_.attempts();
    ++gains_;
    if (options_.on_progress) options_.on_progress(best_.finding);
  }

  void descend() {
    for (std::optional<std::uint64_t> before; std::exchange(before, gains_) != gains_;) {
      for (const Turn& turn : turns) {
        if (turn.waits && gains_ != before) break;
        take(turn);
      }
    }
  }

  void take(const Turn& turn) {
    if (turn.scope == Scope::whole) return sweep(turn, whole);
    std::size_t length = turn.scope <= Scope::stretches ? std::bit_ceil(lines() + 1) / 2 : 1;
    for (; length > 0 && (turn.scope != Scope::parts || length * most_parts >= lines());
         length /= 2)
      sweep(turn, length);
  }

  [[nodiscard]] bool is_wanted(const Scenario& candidate, const Turn& turn) const {
    // A step burns some fuel, and not every test heeds its fuel.
    const std::uint64_t steps = count_steps(candidate.statements);
    if (steps > std::min(fuel(), max_steps) && steps > count_steps(scenario().statements))
      return false;
    return turn.is_detour ? candidate != scenario() : is_simpler(candidate, scenario());
  }

  void sweep(const Turn& turn, std::size_t length) {
    for (Spot spot{whole}; length == whole || lines() > 0;) {
      const std::size_t before = lines();
      const bool tries_all = turn.scope == Scope::every_statement && before <= most_to_try_each;
      const Draft draft(scenario(), profile_, options_.keep_policy);
      Sweep edits(draft, turn.pass, length, spot, tries_all ? whole : patience());
      const auto wanted = [&](const Scenario& each) { return is_wanted(each, turn); };
      auto failure = trials_.first_to_fail([&] { return edits.next(wanted); }, fuel());
      if (!failure) return;
      // It goes on at this spot, where the next edit now has the place of the one that was made.
      spot = edits.spot_of(failure->number);
      adopt(std::move(*failure));
      if (turn.is_detour) come_back();
      if (length != whole && lines() != before) spot = {spot.stretches - 1};
    }
  }

  // From a detour, to a simpler scenario if it has led to one.
  void come_back() {
    for (std::size_t before = 0; std::exchange(before, lines()) != lines();) {
      take({delete_stretch, Scope::parts});
      take({fold_series, Scope::whole});
      take({summarize, Scope::statements});
    }
    current_ = best_;
  }

  const ShrinkTest& test_;
  const Profile& profile_;
  const ShrinkOptions& options_;
  Trials trials_;
  Failure current_;
  Failure best_;
  std::uint64_t gains_ = 0;  // how often the best has changed
  Work first_fuel_ = 0;
};
// NOLINTEND(misc-no-recursion)

}  // namespace

Finding shrink(const ShrinkTest& test, const Profile& profile, const Finding& found,
               const ShrinkOptions& options) {
  return Shrinker(test, profile, found, options).run();
}

}  // namespace tenure

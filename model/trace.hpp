// The model's reasons: each comparison that it made in a step, and each thing that followed.
#pragma once

#include <bitset>
#include <variant>
#include <vector>

#include "tenure/scenario/observation.hpp"

namespace tenure {

enum class Question : std::uint8_t {
  fits_tlab,
  tlab_is_kept,
  new_tlab_fits,
  fits_eden,
  larger_than_eden,
  fits_from,
  fits_old,
  pretenured,
  half_of_eden,
  regions_grow,
  humongous,
  starts_marking,
  below_threshold,
  fits_to_space,
  promotion_fits,
  fits_buffer,
  worth_a_buffer,
  buffer_fits,
  age_passes_target,
  old_holds_young,
  old_holds_average,
  old_nearly_full,
  old_below_average,
  dead_run_stays,
  region_fits,
  slide_fits,
};
constexpr std::size_t question_count = static_cast<std::size_t>(Question::slide_fits) + 1;

enum class Relation : std::uint8_t { below, at_most, at_least, above };

struct Decision {
  Question question;
  std::uint64_t left;
  Relation relation;
  std::uint64_t right;
  ObjectId about = null_object;
  std::uint32_t age = 0;  // for age_passes_target

  explicit operator bool() const { return is_low() == (relation <= Relation::at_most); }

  // Whether one word, or one year of age, would have changed the answer.
  [[nodiscard]] bool at_boundary() const {
    const std::uint64_t unit = question == Question::below_threshold ? 1 : word_bytes;
    const std::uint64_t first_high = right + (tie_is_low() ? 1 : 0);
    return is_low() ? first_high - left <= unit : left - first_high < unit && left >= unit;
  }

 private:
  [[nodiscard]] bool tie_is_low() const {
    return relation == Relation::at_most || relation == Relation::above;
  }
  [[nodiscard]] bool is_low() const { return left == right ? tie_is_low() : left < right; }
};

enum class Outcome : std::uint8_t {
  placed_in_eden,
  placed_in_from,
  placed_in_old,
  out_of_memory,
  pretenuring_ignored,
  reclaimed_eagerly,
  death_march,  // amount: how far it has come

  guarantee_holds,
  guarantee_risked,
  guarantee_refused,
  risk_forbidden,      // HandlePromotionFailure is off
  to_space_not_empty,  // amount: its used bytes

  minor_started,  // amount: the threshold in force
  held_by_old,    // no variable reaches this survivor, but a dead old object does
  copied,         // amount: the new age
  reached_age_15,
  age_saturated,
  promoted_by_age,          // amount: the age
  promoted_by_dynamic_age,  // amount: the age
  promoted_by_overflow,     // amount: the age
  stranded,
  space_closed,       // it turns this survivor away, since it has failed an earlier one
  order_matters,      // another visiting order would have put this object elsewhere
  threshold_lowered,  // amount: the next threshold, below MaxTenuringThreshold
  threshold_at_max,   // amount: the next threshold
  threshold_fixed,    // amount: the threshold
  resizing_starts,    // by measured times, so the model is no longer exact
  minor_succeeded,    // amount: the bytes promoted
  promotion_failed,   // amount: the bytes promoted

  // Each of these starts a full collection.
  full_on_request,
  full_for_old_request,
  full_by_guarantee,
  full_while_tight,
  full_after_failed_promotion,
  full_for_missed_eden,
  full_for_nearly_full_old,
  full_as_last_resort,

  dead_wood_left,  // amount: its bytes
  moved_to_old,    // by a full collection
  left_young,      // by a full collection; amount: the Space
  age_reset,       // amount: the age that it had
  age_preserved,   // by a hash or a lock; amount: the age
  became_tight,
};
constexpr std::size_t outcome_count = static_cast<std::size_t>(Outcome::became_tight) + 1;

constexpr bool starts_full_collection(Outcome outcome) {
  return outcome >= Outcome::full_on_request && outcome <= Outcome::full_as_last_resort;
}

struct Event {
  Outcome outcome;
  ObjectId object = null_object;
  std::uint64_t amount = 0;
};

// How often each question had each answer, and each outcome followed.
struct TraceCounts {
  enum Side : std::uint8_t { no, barely_no, barely_yes, yes };
  using Sides = std::array<std::uint64_t, 4>;
  std::array<Sides, question_count> questions{};
  std::array<std::uint64_t, outcome_count> outcomes{};

  static Side side_of(const Decision& decision) {
    constexpr std::array sides{no, barely_no, yes, barely_yes};
    return sides[(decision ? 2 : 0) + (decision.at_boundary() ? 1 : 0)];
  }
  void count(const Decision& decision) {
    ++questions[static_cast<std::size_t>(decision.question)][side_of(decision)];
  }
  void count(const Event& event) { ++outcomes[static_cast<std::size_t>(event.outcome)]; }
};

struct Trace {
  using Entry = std::variant<Decision, Event>;
  std::vector<Entry> entries;
  std::vector<BySpace<Bytes>> used_after;  // each collection
  bool wanted = true;                      // if not, it gets no entries
  TraceCounts* counts = nullptr;           // which are kept as it goes, wanted or not
  std::bitset<outcome_count> outcomes{};
  std::bitset<question_count> affirmed{};

  bool ask(Decision decision) {
    if (wanted) add<Decision>() = decision;
    if (counts != nullptr) counts->count(decision);
    const bool answer = static_cast<bool>(decision);
    affirmed |= std::uint64_t{answer} << static_cast<unsigned>(decision.question);
    return answer;
  }
  void note(Outcome outcome, ObjectId object = null_object, std::uint64_t amount = 0) {
    if (wanted) add<Event>() = {outcome, object, amount};
    if (counts != nullptr) counts->count(Event{outcome});
    outcomes[static_cast<std::size_t>(outcome)] = true;
  }
  void clear() {
    entries.clear();
    used_after.clear();
    outcomes.reset();
    affirmed.reset();
  }

  [[nodiscard]] bool has(Outcome outcome) const {
    return outcomes[static_cast<std::size_t>(outcome)];
  }
  [[nodiscard]] bool has_affirmed(Question question) const {
    return affirmed[static_cast<std::size_t>(question)];
  }

 private:
  // Filling an entry in place avoids a copy that stalls the processor.
  template <class Kind>
  Kind& add() {
    return std::get<Kind>(entries.emplace_back(std::in_place_type<Kind>));
  }
};

}  // namespace tenure

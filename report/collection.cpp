#include "tenure/report/collection.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <numeric>
#include <unordered_map>
#include <utility>

#include "tenure/model/parallel/rules.hpp"
#include "tenure/model/serial/rules.hpp"
#include "tenure/report/roster.hpp"

namespace tenure::report {
namespace {

std::string_view cause_of(Outcome start, Op op, bool is_first) {
  if (start == Outcome::minor_started) {
    if (!is_first) return "which this policy runs before the next full one";
    if (op == Op::allocate) return "to make room in Eden";
    return op == Op::gc_minor ? "on request" : "which this policy runs before a requested full one";
  }
  using enum Outcome;
  using Row = std::pair<Outcome, std::string_view>;
  static constexpr std::array causes{
      Row{full_on_request, "on request"},
      Row{full_for_old_request, "to make room in old"},
      Row{full_by_guarantee, "in place of the refused minor one"},
      Row{full_while_tight, "with no minor one, since the last full one left the heap tight"},
      Row{full_after_failed_promotion, "because promotion failed"},
      Row{full_for_missed_eden, "because even an empty Eden is too small"},
      Row{full_for_nearly_full_old, "because old is nearly full"},
      Row{full_as_last_resort, "as the last resort before running out of memory"}};
  static_assert(causes.size() ==
                static_cast<int>(full_as_last_resort) - static_cast<int>(full_on_request) + 1);
  return std::ranges::find(causes, start, &Row::first)->second;
}

Bytes total(const BySpace<Bytes>& used) {
  return std::reduce(used.values.begin(), used.values.end());
}

std::string changes(const BySpace<Bytes>& before, const BySpace<Bytes>& after) {
  std::vector<std::string> parts;
  for (const Space space : all_spaces) {
    if (space == Space::to && before[space] + after[space] == 0) continue;
    std::string part = fmt::format("{} {}", title_of(space), rounded(before[space]));
    if (after[space] != before[space]) part += " -> " + rounded(after[space]);
    parts.push_back(std::move(part));
  }
  return fmt::to_string(fmt::join(parts, ", "));
}

// Whether a comparison is made inside a collection, and not between two.
bool is_of_collection(Question question) {
  return (question >= Question::below_threshold && question <= Question::age_passes_target) ||
         question >= Question::dead_run_stays;
}

class CollectionTeller {
 public:
  CollectionTeller(const Moment& moment, const Detail& detail)
      : moment_(moment),
        graph_(moment.graph),
        detail_(detail),
        roster_(moment, detail, Names::When::during_step) {}

  // Each returns false for an entry that comes after the collection.
  bool operator()(const Decision& decision) {
    if (decision.question == Question::age_passes_target) {
      age_sums_.push_back(decision);
    } else if (decision.question == Question::below_threshold) {
      age_tests_[decision.about] = decision;
    } else if (!decision) {
      misses_[decision.about].push_back(decision);
    }
    return is_of_collection(decision.question);
  }

  bool operator()(const Event& event) {
    if (event.outcome <= Outcome::minor_started || starts_collection(event)) return false;
    const Variable target = moment_.statement.target;
    outlived_ |= target != no_variable && event.object != null_object &&
                 event.object == moment_.past.roots[target] &&
                 (detail_.only == null_object || detail_.only == event.object);
    tell(event);
    return true;
  }

  void write(Lines& lines) const {
    roster_.write(lines);
    if (outlived_) {
      lines.push_back({Tone::plain, 2, "note",
                       name_of_variable(graph_, moment_.statement.target) +
                           " keeps its old object alive until the new one has been allocated"});
    }
    lines.insert(lines.end(), notes_.begin(), notes_.end());
  }

 private:
  void tell(const Event& event) {
    const bool whole = detail_.only == null_object;
    const ObjectId id = event.object;
    const std::uint64_t amount = event.amount;
    const auto row = [&](Tone tone, std::string_view label, const auto& remark) {
      roster_.add(tone, label, static_cast<int>(event.outcome), id, remark);
    };
    switch (event.outcome) {
      case Outcome::held_by_old:
        return row(Tone::alarm, "kept", [&] { return "unreachable, but " + dead_holder_of(id); });
      case Outcome::copied:
        copied_.at(amount) += graph_[id].size;
        copied_headers_.at(amount) += header_of(graph_, id);
        copied_it_ |= id == detail_.only;
        return row(Tone::young, "copied", [&] {
          return fmt::format("to to-space, age {} -> {}{}", age_tests_[id].left, amount,
                             age_tests_[id].left == amount ? " (4 bits hold no more)" : "");
        });
      case Outcome::promoted_by_age:
        return row(Tone::old, "promoted",
                   [&] { return "to old by age: " + to_string(age_tests_[id]); });
      case Outcome::promoted_by_dynamic_age:
        return row(Tone::old, "promoted",
                   [&] { return "to old by dynamic age: " + to_string(age_tests_[id]); });
      case Outcome::promoted_by_overflow:
        return row(Tone::old, "promoted", [&] { return "to old by overflow: " + overflow(id); });
      case Outcome::stranded:
        return row(Tone::alarm, "stranded",
                   [&] { return "fits nowhere: " + refusal(id, Question::promotion_fits); });
      case Outcome::moved_to_old:
        return row(Tone::old, "moved", [] { return "to old by the full collection, at any age"; });
      case Outcome::left_young:
        return row(Tone::young, "left", [&] {
          return fmt::format("in {}: {}", title_of(static_cast<Space>(amount)),
                             has_missed_slide(id)
                                 ? "no room to slide into, " + compared(misses_[id].back())
                                 : "it comes after an object that did not fit");
        });
      case Outcome::age_reset:
        return row(Tone::plain, "age reset",
                   [&] { return fmt::format("{} -> 0: it has no hash and no lock", amount); });
      case Outcome::age_preserved:
        return row(Tone::plain, "age kept", [&] {
          return fmt::format("at {}: its header is saved for its {}", amount,
                             graph_[id].hashed ? "hash" : "lock");
        });
      case Outcome::order_matters:
        if (whole ? std::exchange(told_order_, true) : event.object != detail_.only) return;
        return add("order", fmt::format("another visiting order would have put {} elsewhere",
                                        roster_.names()[event.object]));
      case Outcome::threshold_lowered:
      case Outcome::threshold_at_max:
        if (!whole && !(copied_it_ && event.outcome == Outcome::threshold_lowered)) return;
        if (age_tests_.empty()) add("survivors", "none");
        write_age_table();
        return add("threshold", next_threshold(event));
      case Outcome::threshold_fixed:
        if (!whole) return;
        if (age_tests_.empty()) add("survivors", "none");
        return add("threshold", fmt::format("stays {}: Parallel has no dynamic age", amount));
      case Outcome::resizing_starts:
        return add("inexact",
                   "from here on a JVM resizes the young spaces by measured times, and the model "
                   "does not. -XX:-UseAdaptiveSizePolicy keeps it exact");
      case Outcome::promotion_failed:
        return add("failed", "promotion failed, so nothing is freed and the threshold stays");
      case Outcome::dead_wood_left:
        if (!whole) return;
        if (dead_wood_ != 0) notes_.pop_back();
        dead_wood_ += event.amount;
        return add("dead wood", exact(dead_wood_) + " of dead objects stay in old, to save moving");
      case Outcome::became_tight:
        return add("tight", "Eden is not empty, so a new object may now go to another space");
      case Outcome::placed_in_eden:
      case Outcome::placed_in_from:
      case Outcome::placed_in_old:
      case Outcome::out_of_memory:
      case Outcome::pretenuring_ignored:
      case Outcome::reclaimed_eagerly:
      case Outcome::death_march:
      case Outcome::space_closed:
      case Outcome::guarantee_holds:
      case Outcome::guarantee_risked:
      case Outcome::guarantee_refused:
      case Outcome::risk_forbidden:
      case Outcome::to_space_not_empty:
      case Outcome::minor_started:
      case Outcome::reached_age_15:
      case Outcome::age_saturated:
      case Outcome::minor_succeeded:
      case Outcome::full_on_request:
      case Outcome::full_for_old_request:
      case Outcome::full_by_guarantee:
      case Outcome::full_while_tight:
      case Outcome::full_after_failed_promotion:
      case Outcome::full_for_missed_eden:
      case Outcome::full_for_nearly_full_old:
      case Outcome::full_as_last_resort:
        return;
    }
  }

  void add(std::string label, std::string text) {
    notes_.push_back({Tone::plain, 2, std::move(label), std::move(text)});
  }

  bool has_missed_slide(ObjectId id) {
    return !misses_[id].empty() && misses_[id].back().question >= Question::region_fits;
  }

  // Why to-space or old turned a survivor away: for its own size, or for want of a buffer.
  std::string refusal(ObjectId id, Question fits, Bytes headers = 0) {
    const std::vector<Decision>& misses = misses_[id];
    const auto own = std::ranges::find(misses, fits, &Decision::question);
    if (own != misses.end()) return compared(*own, headers);
    const auto buffer = std::ranges::find_if(misses, [&](const Decision& miss) {
      const Space space = fits == Question::promotion_fits ? Space::old : Space::to;
      return miss.question == Question::buffer_fits && miss.left == parallel::buffer_size[space];
    });
    if (buffer != misses.end()) return compared(*buffer);
    return "the space has been closed since it failed an earlier survivor";
  }

  std::string overflow(ObjectId id) {
    const Bytes headers = std::reduce(copied_headers_.begin(), copied_headers_.end());
    const Bytes capacity = moment_.config.capacities.survivor;
    if (graph_[id].size <= capacity)
      return refusal(id, Question::fits_to_space, header_of(graph_, id) + headers);
    return fmt::format("size {} fits no survivor space of {}{}", exact(graph_[id].size),
                       exact(capacity),
                       graph_[id].size - header_of(graph_, id) <= capacity
                           ? fmt::format(", tipped by {} header bytes", header_of(graph_, id))
                           : "");
  }

  // The search is made once, and only if such an object is listed.
  std::string dead_holder_of(ObjectId id) {
    if (dead_holders_.empty()) {
      dead_holders_.resize(graph_.slots());
      std::vector<ObjectId> queue;
      Marks is_young(graph_.slots());
      for (const Trace::Entry& entry : moment_.trace.entries) {
        const auto* event = std::get_if<Event>(&entry);
        if (event != nullptr && event->outcome == Outcome::held_by_old) is_young[event->object] = 1;
      }
      for (const Cell& cell : moment_.heap.cells[Space::old]) {
        if (is_young[cell.id] == 0) queue.push_back(dead_holders_[cell.id] = cell.id);
      }
      for (std::size_t next = 0; next < queue.size(); ++next) {
        for (const ObjectId ref : graph_[queue[next]].refs) {
          if (is_young[ref] == 0 || dead_holders_[ref] != null_object) continue;
          dead_holders_[ref] = dead_holders_[queue[next]];
          queue.push_back(ref);
        }
      }
    }
    // A full collection later in the step takes the holder out of the heap.
    if (dead_holders_[id] == null_object) return "kept alive by a dead old object";
    return "kept alive by the dead old object " + roster_.names()[dead_holders_[id]];
  }

  void write_age_table() {
    const bool cumulative = moment_.config.rules.dynamic_age == DynamicAge::cumulative;
    const std::size_t width = grouped(std::ranges::max(copied_)).size();
    std::string label = "ages";
    Bytes headers = 0;
    for (std::uint32_t age = 1; age <= max_age; ++age) {
      if (copied_.at(age) == 0) continue;
      std::string text = fmt::format("age {:2}  {:>{}}", age, grouped(copied_.at(age)), width);
      headers = copied_headers_.at(age) + (cumulative ? headers : 0);
      const auto sum = std::ranges::find(age_sums_, age, &Decision::age);
      if (sum != age_sums_.end()) {
        const std::string sentence = compared(*sum, *sum ? headers : 0);
        text += (cumulative ? "  running sum " : "  alone ") +
                sentence.substr(sentence.find_first_of("0123456789"));
      }
      add(std::exchange(label, ""), std::move(text));
    }
  }

  [[nodiscard]] std::string next_threshold(const Event& event) const {
    if (event.outcome == Outcome::threshold_lowered) {
      return fmt::format("{} from the next minor collection on: that age passes the target",
                         event.amount);
    }
    const bool passed = !age_sums_.empty() && age_sums_.back();
    return fmt::format("{} for the next minor collection: MaxTenuringThreshold{}", event.amount,
                       passed || age_sums_.empty() ? "" : ", as no age passes the target");
  }

  const Moment& moment_;
  const Graph& graph_;
  const Detail& detail_;
  Roster roster_;
  Lines notes_;
  std::unordered_map<ObjectId, Decision> age_tests_;
  std::unordered_map<ObjectId, std::vector<Decision>> misses_;
  std::vector<Decision> age_sums_;
  serial::AgeTable copied_{};
  serial::AgeTable copied_headers_{};
  By<ObjectId, ObjectId> dead_holders_;
  Bytes dead_wood_ = 0;
  bool outlived_ = false;  // what the step's `new` is about to replace survived
  bool copied_it_ = false;
  bool told_order_ = false;
};

}  // namespace

std::string compared(const Decision& decision, Bytes headers) {
  // Headers make sizes larger and free space smaller, so without them the two sides draw closer.
  Decision bare = decision;
  const bool left_is_free_space = decision.question == Question::old_holds_young;
  (left_is_free_space ? bare.left : bare.right) += headers;
  // The headers of a crowd of objects tip any comparison with a full space, and surprise nobody.
  constexpr Bytes most_headers_named = 256;
  const bool tipped =
      headers <= most_headers_named && static_cast<bool>(bare) != static_cast<bool>(decision);
  return to_string(decision, exact) +
         (tipped ? fmt::format(", tipped by {} header bytes", grouped(headers)) : "");
}

std::size_t tell_collection(const Moment& moment, const Detail& detail,
                            std::span<const Trace::Entry> entries, std::size_t index,
                            Lines& lines) {
  const Outcome start = std::get<Event>(entries.front()).outcome;
  const std::vector<BySpace<Bytes>>& used_after = moment.trace.used_after;
  const bool is_minor = start == Outcome::minor_started;
  const auto later = std::ranges::count_if(entries.subspan(1), [&](const Trace::Entry& entry) {
    const auto* event = std::get_if<Event>(&entry);
    return event != nullptr && starts_collection(*event) &&
           (event->outcome == Outcome::minor_started) == is_minor;
  });
  const std::uint64_t number =
      (is_minor ? moment.heap.minor_collections : moment.heap.full_collections) - later;
  lines.push_back({is_minor ? Tone::minor : Tone::full, 1,
                   fmt::format("{} collection {}, {}", is_minor ? "Minor" : "Full", grouped(number),
                               cause_of(start, moment.statement.op, index == 0))});

  CollectionTeller teller(moment, detail);
  std::size_t taken = 1;
  while (taken < entries.size() && std::visit(teller, entries[taken])) ++taken;
  teller.write(lines);

  if (detail.only != null_object) return taken;
  const BySpace<Bytes>& before = index == 0 ? moment.past.used : used_after[index - 1];
  std::string text = changes(before, used_after[index]);
  if (total(before) > total(used_after[index])) {
    text += fmt::format("; {} freed", rounded(total(before) - total(used_after[index])));
  }
  lines.push_back({Tone::plain, 2, "spaces", std::move(text)});
  return taken;
}

void tell_observed_collection(const Moment& moment, const Detail& detail, Lines& lines) {
  lines.push_back({Tone::minor, 1, "The subject collected"});
  const bool has_spaces = moment.insight() == Insight::spaces;
  Roster roster(moment, detail, Names::When::during_step);
  for (const Space space : all_spaces) {
    for (const Cell& cell : moment.heap.cells[space]) {
      if (cell.id == moment.fresh) continue;
      roster.add(tone_of(space), has_spaces ? title_of(space) : "live", static_cast<int>(space),
                 cell.id, [&] {
                   return has_spaces ? fmt::format("age {}", cell.age)
                                     : fmt::to_string(fmt::join(traits_of(moment, cell.id), ", "));
                 });
    }
  }
  roster.write(lines);
  if (detail.only != null_object) return;
  if (has_spaces) {
    lines.push_back({Tone::plain, 2, "spaces", changes(moment.past.used, moment.heap.used)});
  } else if (lines.back().depth == 1) {
    lines.push_back({Tone::plain, 2, "live", "nothing"});
  }
}

}  // namespace tenure::report

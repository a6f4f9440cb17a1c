#include "tenure/report/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "tenure/report/collection.hpp"
#include "tenure/report/names.hpp"

namespace tenure::report {
namespace {

constexpr std::uint64_t collections_for_histogram = 5;

std::string bar(Bytes part, Bytes whole) {
  constexpr std::size_t width = 20;
  const auto share = static_cast<double>(part) / static_cast<double>(std::max<Bytes>(whole, 1));
  const std::size_t filled = std::clamp<std::size_t>(std::lround(share * width), part != 0, width);
  return std::string(filled, '#') + std::string(width - filled, '.');
}

// "a (age 1), b, 3 other live objects, 2 dead"
std::string contents(const std::vector<Cell>& cells, const Names& names) {
  constexpr std::size_t most_named = 8;
  std::vector<std::string> parts;
  std::uint64_t others = 0;
  std::uint64_t dead = 0;
  for (const Cell& cell : cells) {
    if (cell.id == null_object) continue;
    if (!names.is_held(cell.id) || parts.size() == most_named) {
      ++(names.is_reachable(cell.id) ? others : dead);
      continue;
    }
    parts.push_back(names[cell.id] + (cell.age != 0 ? fmt::format(" (age {})", cell.age) : ""));
  }
  if (others != 0) parts.push_back(counted(others, parts.empty() ? "live object" : "other"));
  if (dead != 0) parts.push_back(counted(dead, "dead object"));
  return parts.empty() ? "" : fmt::format(": {}", fmt::join(parts, ", "));
}

void tell_spaces(const Moment& last, Lines& lines) {
  const Names names(last, Names::When::after_step);
  for (const Space space : all_spaces) {
    const Bytes used = last.heap.used[space];
    const Bytes capacity = last.config.capacity(space);
    const std::string objects = contents(last.heap.cells[space], names);
    if (last.insight() == Insight::objects) {
      if (space == Space::old)
        lines.push_back({Tone::plain, 1, "heap", counted(used, "object") + objects});
    } else if (space != Space::to || used != 0) {
      lines.push_back({tone_of(space), 1, std::string(title_of(space)),
                       fmt::format("{} {} of {}{}", bar(used, capacity), exact(used),
                                   rounded(capacity), objects)});
    }
  }
}

}  // namespace

void Summary::count(const Moment& moment) {
  const auto add = [&](Sum& sum, ObjectId id) {
    ++sum.objects;
    sum.bytes += moment.graph[id].size;
  };
  if (moment.placed) add(allocated_, moment.fresh);
  const bool has_outcome = moment.seen != nullptr || moment.insight() == Insight::reasons;
  if (moment.fresh != null_object && !moment.placed && has_outcome) ++out_of_memory_;
  if (moment.collected) ++collecting_steps_;
  if (!moment.collected && moment.placed != Space::old) return;

  Reason direct = no_room;
  for (const Trace::Entry& entry : moment.trace.entries) {
    if (const auto* decision = std::get_if<Decision>(&entry)) {
      if (*decision && decision->question == Question::pretenured) direct = pretenure;
      if (*decision && decision->question == Question::larger_than_eden) direct = too_large;
      continue;
    }
    const auto [outcome, id, amount] = std::get<Event>(entry);
    if (outcome == Outcome::promoted_by_age) add(into_old_[age], id);
    if (outcome == Outcome::promoted_by_dynamic_age) add(into_old_[dynamic_age], id);
    if (outcome == Outcome::promoted_by_overflow) add(into_old_[overflow], id);
    if (outcome >= Outcome::promoted_by_age && outcome <= Outcome::promoted_by_overflow) {
      add(promoted_.at(amount), id);
    }
    if (outcome == Outcome::moved_to_old) add(into_old_[full], id);
    if (outcome == Outcome::placed_in_old) add(into_old_.at(direct), id);
    if (outcome == Outcome::copied) add(copied_.at(amount), id);
    if (outcome == Outcome::held_by_old) add(held_by_old_, id);
    if (outcome == Outcome::promotion_failed) ++failed_promotions_;
  }
  if (moment.trace.has(Outcome::order_matters)) ++order_dependent_;
}

Lines Summary::tell(const Moment& last) const {
  std::string collections = counted(collecting_steps_, "step") + " that collected";
  if (last.insight() == Insight::reasons) {
    collections = fmt::format(
        "{}{}, {}", counted(last.heap.minor_collections, "minor collection"),
        failed_promotions_ != 0 ? fmt::format(" ({} failed)", grouped(failed_promotions_)) : "",
        counted(last.heap.full_collections, "full collection"));
  }
  Lines lines{{Tone::step, 0,
               fmt::format("After {}{}: {}", counted(last.step, "step"),
                           last.disputed ? ", by the model" : "", collections)}};
  const auto add = [&](Tone tone, std::string label, std::string text) {
    lines.push_back({tone, 1, std::move(label), std::move(text)});
  };
  const auto in_words = [](const Sum& sum) {
    return fmt::format("{} in {}", exact(sum.bytes), counted(sum.objects, "object"));
  };
  add(Tone::plain, "allocated",
      last.insight() == Insight::objects ? counted(allocated_.objects, "object")
                                         : in_words(allocated_));
  if (out_of_memory_ != 0) {
    add(Tone::alarm, "failed", counted(out_of_memory_, "allocation") + " ran out of memory");
  }
  constexpr std::array reasons{"by age",
                               "by dynamic age",
                               "by overflow",
                               "by a full collection",
                               "by pretenure",
                               "as larger than Eden",
                               "for want of room in Eden"};
  std::string label = "into old";
  for (std::size_t reason = 0; reason < reasons.size(); ++reason) {
    if (into_old_.at(reason).objects == 0) continue;
    add(Tone::old, std::exchange(label, ""),
        fmt::format("{} {}", in_words(into_old_.at(reason)), reasons.at(reason)));
  }
  if (held_by_old_.objects != 0) {
    add(Tone::plain, "kept",
        fmt::format("{} survived only through dead old objects", exact(held_by_old_.bytes)));
  }
  if (order_dependent_ != 0) {
    add(Tone::plain, "order",
        fmt::format("mattered in {}: a correct collector may put other objects in old",
                    counted(order_dependent_, "minor collection")));
  }
  if (last.heap.minor_collections >= collections_for_histogram) tell_ages(lines);
  tell_spaces(last, lines);
  return lines;
}

void Summary::tell_ages(Lines& lines) const {
  const Bytes most = std::ranges::max(copied_, {}, &Sum::bytes).bytes;
  if (most == 0) return;
  lines.push_back({Tone::plain, 1, "ages",
                   fmt::format("age  {:28}  {}", "bytes that reached it", "promoted at it")});
  for (std::uint32_t at = 0; at <= max_age; ++at) {
    const Bytes reached = copied_.at(at).bytes;
    const Bytes promoted = promoted_.at(at).bytes;
    if (reached + promoted == 0) continue;
    std::string text =
        fmt::format("{:3}  {:28}", at,
                    at == 0 ? "" : fmt::format("{} {:>7}", bar(reached, most), rounded(reached)));
    if (promoted != 0) text += "  " + rounded(promoted);
    lines.push_back({Tone::plain, 1, "", std::move(text)});
  }
}

}  // namespace tenure::report

#include "tenure/report/g1/words.hpp"

#include <fmt/ranges.h>

#include "tenure/properties/checker/reasons.hpp"

namespace tenure::report {

std::string collections_in_words(const g1::Forecast& forecast) {
  const auto [young, full, were_regions_short] = forecast.collections();
  std::vector<std::string> parts;
  if (full != 0) parts.push_back(counted(full, "full collection") + " on request");
  if (young.least != 0) parts.emplace_back("at least one young collection");
  if (young.least == 0 && young.most != 0) parts.emplace_back("perhaps young collections");
  if (were_regions_short) parts.emplace_back("full ones if regions run short");
  if (parts.empty()) return "no collection";
  return fmt::format("{}{}", fmt::join(parts, ", and "),
                     young.is_certain() ? "" : ": how many depends on timing");
}

Line pause_in_words(const Foresight& sight) {
  const auto certain = [](std::string text) {
    return Line{Tone::minor, 1, "certain", std::move(text)};
  };
  const auto timing = [](std::string text) {
    return Line{Tone::plain, 1, "timing", std::move(text)};
  };
  const g1::Regions& regions = sight.forecast.regions();
  const auto occupancy = [&] { return to_string(sight.forecast.occupancy(), exact); };
  switch (sight.forecast.pause()) {
    case g1::Pause::eden_may_be_full:
      return timing(
          "Eden may be full here or at any later allocation, and then a young collection runs");
    case g1::Pause::eden_has_filled:
      return certain(fmt::format("a collection has run by now: Eden has taken more than young's {}",
                                 rounded(regions.young.most * regions.size)));
    case g1::Pause::marking_may_start:
      return timing(
          "a young collection may come first, to start a marking cycle if none is under way");
    case g1::Pause::marking_starts:
      return certain("a young collection comes first, to start a marking cycle: " + occupancy());
    case g1::Pause::marking_has_started:
      return certain("a young collection has run by now, or else one starts marking here: " +
                     occupancy());
    case g1::Pause::short_of_regions:
      return timing(
          "free regions may run short from here on, unless collections have freed enough. Then a "
          "full collection follows a young one, and an OutOfMemoryError if it finds no room");
    case g1::Pause::out_of_memory:
      return {Tone::alarm, 1, "certain",
              fmt::format(
                  "out of memory, here or earlier: with the live objects this needs more than {}",
                  counted(regions.count, "region"))};
    case g1::Pause::young_on_request:
      return certain("a young collection, on request");
    case g1::Pause::full_on_request:
    case g1::Pause::none:
      break;
  }
  return {Tone::full, 1, "certain",
          "a full collection, with no young one before it: it frees every dead object, and leaves "
          "every other one old or humongous"};
}

std::string rule_for(const Foresight& sight, ObjectId id, g1::Fate fate) {
  const g1::Forecast& forecast = sight.forecast;
  if (sight.is_humongous(id)) {
    if (fate == g1::Fate::alive) {
      return "an object over half a region gets regions of its own, which count as old, and no "
             "young collection moves it";
    }
    return forecast.is_reclaimed_eagerly(id)
               ? "any collection frees a dead humongous byte array that no object has referred to "
                 "(eager reclaim)"
               : "a dead humongous object may have to wait for a marking cycle or a full "
                 "collection";
  }
  if (fate != g1::Fate::alive) {
    return forecast.places_of(id).old.none()
               ? "any collection frees a dead young object, unless an old one refers to it"
               : "a dead object in old waits for a marking cycle or a full collection";
  }
  if (forecast.has_survived_full(id)) {
    return "a full collection leaves every live object in old, and resets the age of one that "
           "moves unless it is hashed or locked";
  }
  if (forecast.young_collections_of(id).most == 0)
    return "an object of at most half a region goes to Eden, and stays until a collection";
  const g1::YoungCollection& young = forecast.young_collection();
  return fmt::format(
      "each young collection adds 1 to a survivor's age, and promotes it at the threshold of "
      "{}{}{}",
      young.threshold.most, young.threshold.is_certain() ? "" : ", which many survivors lower",
      young.may_overflow || young.may_fail ? ", or earlier if regions for survivors run out" : "");
}

std::optional<std::string> answer_in_words(const Foresight& sight) {
  const Statement& statement = sight.statement;
  const ObjectId id = sight.value(statement.target);
  if (statement.op == Op::assign && statement.target == statement.source && id != null_object) {
    return fmt::format("age {}, {}", g1::to_string(sight.forecast.places_of(id).ages()),
                       sight.graph[id].hashed ? "hashed" : "no hash");
  }
  if (!sight.reads_weak_reference()) return std::nullopt;
  if (id == null_object) return "cleared";
  return sight.was_in_doubt ? "the object or cleared, by timing" : "the object";
}

}  // namespace tenure::report

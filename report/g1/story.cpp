#include "tenure/report/g1/story.hpp"

#include <fmt/format.h>

#include "tenure/properties/checker/reasons.hpp"
#include "tenure/report/g1/words.hpp"
#include "tenure/report/names.hpp"
#include "tenure/scenario/text/characters.hpp"
#include "tenure/scenario/text/flags.hpp"

namespace tenure::report {
namespace {

using g1::Fate;
using g1::Pause;

// Of steps and of variables, unless all are asked for.
constexpr std::size_t most_forecast = 20;

Line heading_of(const Foresight& sight) {
  const Statement& statement = sight.statement;
  return {Tone::step, 0,
          fmt::format("Step {}{}: {}", grouped(sight.step()),
                      statement.line != 0 ? fmt::format(", line {}", statement.line) : "",
                      text::harmless(format_statement(sight.scenario, statement), 200))};
}

Line placement_of(const Foresight& sight) {
  const g1::Regions& regions = sight.forecast.regions();
  const Bytes size = sight.graph[sight.fresh].size;
  const Decision humongous = is_humongous(regions, sight.fresh, size);
  const std::string place =
      humongous ? "humongous, in " + counted(regions.to_hold(size), "region") : "in Eden";
  return {humongous ? Tone::old : Tone::young, 1, "allocated",
          fmt::format("{}: {}", place, to_string(humongous, exact))};
}

std::string where_is(const Foresight& sight, ObjectId id, Fate fate) {
  constexpr std::array fates{"in ", "garbage in ", "freed by timing, or else garbage in "};
  if (fate == Fate::freed) return "freed";
  if (fate == Fate::never_made) return "never made, for want of memory";
  return fmt::format(
      "{}{}", fates.at(static_cast<std::size_t>(fate)),
      sight.is_humongous(id) ? "humongous regions" : to_string(sight.forecast.places_of(id)));
}

std::string path_of(const Foresight& sight, ObjectId id, Fate fate) {
  constexpr std::array fates{"", "", ", perhaps freed", ", then freed"};
  if (fate == Fate::never_made) return "out of memory";
  const g1::Places places = sight.forecast.places_of(id);
  const bool survives = (places.young >> 1).any();
  std::string path = sight.is_humongous(id) ? "humongous" : "Eden";
  if (!sight.is_humongous(id) && (survives || places.old.any())) {
    path += fmt::format(", {} {}", places.young[0] ? "perhaps" : "then",
                        !survives          ? "old"
                        : places.old.any() ? "survivor or old"
                                           : "survivor");
  }
  return path + fates.at(static_cast<std::size_t>(fate));
}

class Teller {
 public:
  Teller(bool all, const Listener& listen) : all_(all), listen_(listen) {}

  void watch(const Foresight& sight) {
    const Pause pause = sight.forecast.pause();
    const bool is_placed = sight.fresh != null_object && pause != Pause::out_of_memory;
    const bool humongous = is_placed && sight.is_humongous(sight.fresh);
    const std::optional<std::string> answer = answer_in_words(sight);
    const bool is_new =
        (is_placed || pause != Pause::none) && familiar_.emplace(pause, humongous).second;
    // These two speak of every later allocation too.
    const bool is_said =
        !is_new && (pause == Pause::eden_may_be_full || pause == Pause::short_of_regions);
    const bool pauses = pause != Pause::none && !is_said;
    if (!is_new && !pauses && !humongous && !answer) return;
    if (!is_new && !all_ && told_ >= most_forecast) {
      ++untold_;
      return;
    }
    ++told_;
    Lines lines{heading_of(sight)};
    if (pauses) lines.push_back(pause_in_words(sight));
    if (is_placed) lines.push_back(placement_of(sight));
    if (answer)
      lines.push_back(
          {Tone::plain, 1, sight.reads_weak_reference() ? "gives" : "mark word", *answer});
    listen_(lines);
  }

  // The steps that change what can be said of one object.
  void follow(const Foresight& sight, ObjectId id) {
    if (id == null_object || fate_ >= Fate::freed) return;
    const Pause pause = sight.forecast.pause();
    const bool is_born = id == sight.fresh;
    fate_ = sight.forecast.fate_of(id, !sight.forecast.is_known_dead(id));
    std::string now = where_is(sight, id, fate_);
    if (now == was_) return;
    Lines lines{heading_of(sight)};
    if (pause != Pause::none) lines.push_back(pause_in_words(sight));
    if (is_born && pause != Pause::out_of_memory) lines.push_back(placement_of(sight));
    if (!is_born) lines.push_back({Tone::plain, 1, "now", now});
    was_ = std::move(now);
    listen_(lines);
  }

  void sum_up(const Foresight& sight) const {
    Lines lines;
    if (untold_ != 0) {
      lines.push_back({Tone::step, 0,
                       fmt::format("... and {} with nothing new (--all shows them)",
                                   counted(untold_, "more step"))});
    }
    lines.push_back({Tone::step, 0,
                     fmt::format("After {}: {}", counted(sight.step(), "step"),
                                 collections_in_words(sight.forecast))});
    const Marks live = sight.graph.reachable();
    std::set<std::string> rules;
    const auto tell = [&](std::string name, ObjectId id) {
      const Fate fate = sight.forecast.fate_of(id, live[id] != 0);
      lines.push_back({Tone::plain, 1, std::move(name), where_is(sight, id, fate)});
      const auto [rule, is_new] = rules.insert(rule_for(sight, id, fate));
      if (is_new && fate != Fate::never_made) lines.push_back({Tone::plain, 1, "", *rule});
    };
    for (const auto& [number, id] : sight.followed) tell(fmt::format("#{}", raw(number)), id);
    std::size_t held = 0;
    for (Variable each{}; each < sight.graph.roots().limit() && sight.followed.empty(); ++each) {
      if (sight.value(each) != null_object && (++held <= most_forecast || all_))
        tell(name_of_variable(sight.graph, each), sight.value(each));
    }
    if (held > most_forecast && !all_)
      lines.push_back({Tone::plain, 1, "...", counted(held - most_forecast, "more variable")});
    listen_(lines);
  }

 private:
  const bool all_;
  const Listener& listen_;
  std::set<std::pair<Pause, bool>> familiar_;
  std::uint64_t told_ = 0;
  std::uint64_t untold_ = 0;
  // Of the one object that is followed.
  Fate fate_ = Fate::alive;
  std::string was_;
};

}  // namespace

Lines introduce_g1(const Playback& playback) {
  Settings settings = playback.scenario.settings;
  settings.heap.reset();
  const std::optional<Profile>& live = playback.profile;
  if (live) settings.policy = live->held_to(settings.policy);
  Trace unused;
  const g1::Regions regions = g1::regions_of(settings, unused);
  const g1::Range young = regions.young;
  Lines lines;
  const auto say = [&](std::string label, std::string text) {
    lines.push_back({Tone::plain, 0, std::move(label), std::move(text)});
  };
  say("policy", fmt::format("{}, {}", settings.policy.preset,
                            live ? "as observed on " + text::harmless(playback.subject, 200)
                                 : "a forecast: what is certain, and what depends on timing"));
  say("java", fmt::format("{} {} (JDK {})", format_flags(settings),
                          live ? live->jvm_options : "-XX:+UseG1GC", settings.policy.jdk));
  say("start", playback.java.from_java && !live
                   ? "the JVM's own objects, in up to 2 regions of Eden and 2 of old"
                   : "an empty Eden, and the JVM's own objects in old");
  say("heap", fmt::format("{} of {}", counted(regions.count, "region"), rounded(regions.size)));
  say("young",
      young.is_certain()
          ? fmt::format("{} while the heap has room, of which survivors may take {}",
                        counted(young.most, "region"), g1::survivor_regions(settings, young.most))
          : fmt::format("{} to {}, by predicted pause times", young.least,
                        counted(young.most, "region")));
  if (settings.tuning.pretenure_bytes != 0)
    say("ignored", "PretenureSizeThreshold has no effect on G1");
  return lines;
}

std::optional<Violation> tell_g1_story(const Playback& playback, std::optional<ObjectNumber> only,
                                       bool all, const Listener& listen) {
  Foresight sight(playback.scenario, playback.java);
  if (only) sight.followed[*only];
  Teller teller(all, listen);
  auto violation = sight.run([&](const Foresight& /*sight*/) {
    only ? teller.follow(sight, sight.followed[*only]) : teller.watch(sight);
  });
  teller.sum_up(sight);
  return violation;
}

G1Outlook foresee_g1(const Scenario& scenario, const JavaRun& run,
                     const std::set<ObjectNumber>& objects) {
  Foresight sight(scenario, run);
  for (const ObjectNumber number : objects) sight.followed[number];
  G1Outlook outlook;
  sight.run([&](const Foresight& /*sight*/) {
    if (auto answer = answer_in_words(sight)) outlook.answers[sight.step()] = std::move(*answer);
    outlook.runs_out_of_memory |= sight.forecast.pause() == Pause::out_of_memory;
  });
  outlook.collections = collections_in_words(sight.forecast);
  const Marks live = sight.graph.reachable();
  for (const auto& [number, id] : sight.followed) {
    if (id == null_object) continue;
    const Fate fate = sight.forecast.fate_of(id, live[id] != 0);
    outlook.places[number] = {path_of(sight, id, fate), rule_for(sight, id, fate)};
  }
  return outlook;
}

}  // namespace tenure::report

#include "tenure/report/story.hpp"

#include <fmt/format.h>

#include <bitset>
#include <utility>

#include "tenure/report/explain.hpp"
#include "tenure/report/g1/story.hpp"
#include "tenure/report/mark_word.hpp"
#include "tenure/report/names.hpp"
#include "tenure/report/summary.hpp"
#include "tenure/scenario/text/input.hpp"

namespace tenure::report {
namespace {

// After this many, a step is told only if something happens in it for the first time.
constexpr std::uint64_t steps_told_in_any_case = 20;

std::bitset<outcome_count> outcomes_of(const Trace& trace) {
  std::bitset<outcome_count> outcomes;
  for (const Trace::Entry& entry : trace.entries) {
    const auto* event = std::get_if<Event>(&entry);
    if (event != nullptr) outcomes.set(static_cast<std::size_t>(event->outcome));
  }
  return outcomes;
}

// The object whose header a listing prints in this step, if any.
ObjectId shown_object(const Moment& moment) {
  const bool shows = moment.playback.java.from_java && moment.insight() == Insight::reasons &&
                     java::shows_mark_word(moment.statement);
  return shows ? moment.value(moment.statement.target) : null_object;
}

Lines tell_step(const Moment& moment, const Detail& detail) {
  Lines lines = explain(moment, detail);
  lines.insert(lines.begin(), heading(moment));
  if (const ObjectId id = shown_object(moment); id != null_object) {
    std::string& title = lines[0].label;
    title.erase(title.find(": "));
    title += ": the header of " + Names(moment, Names::When::after_step)[id];
    draw_mark_word(moment.playback.scenario.settings.policy, mark_word_of(moment, id), true, lines);
  }
  return lines;
}

}  // namespace

std::optional<Violation> tell_story(const Playback& playback, bool all, const Listener& listen) {
  listen(introduce(playback));
  if (playback.is_forecast()) return tell_g1_story(playback, std::nullopt, all, listen);
  Detail detail;
  if (all) detail.most_objects = std::numeric_limits<std::size_t>::max();
  Summary summary;
  std::bitset<outcome_count> familiar;
  std::uint64_t told = 0;
  std::uint64_t untold = 0;
  const auto mention_untold = [&] {
    if (untold == 0) return;
    listen({{Tone::step, 0,
             fmt::format("... {} with nothing new (--all shows them)",
                         counted(std::exchange(untold, 0), "more eventful step"))}});
  };

  const std::uint64_t last_step = playback.last_step();
  auto violation = play(playback, [&](const Moment& moment) {
    summary.count(moment);
    if (is_eventful(moment) || shown_object(moment) != null_object) {
      const auto outcomes = outcomes_of(moment.trace);
      if (all || told < steps_told_in_any_case || moment.disputed || moment.fails() ||
          (outcomes & ~familiar).any()) {
        mention_untold();
        listen(tell_step(moment, detail));
        familiar |= outcomes;
        ++told;
      } else {
        ++untold;
      }
    }
    if (!moment.is_last(last_step)) return;
    mention_untold();
    listen(summary.tell(moment));
  });
  if (last_step == 0) listen({{Tone::step, 0, "No step ran."}});
  return violation;
}

std::optional<Violation> tell_log(const Playback& playback,
                                  const std::function<void(std::string_view)>& listen) {
  if (playback.log) {
    const auto log = text::open_input(playback.log->path());
    std::string line;
    for (std::uint64_t step = 0; step <= playback.logged_steps && getline(*log, line); ++step) {
      listen(line);
    }
    return playback.violation;
  }
  const Settings& settings = playback.scenario.settings;
  listen(format_log_line({capacities(settings), settings.resident}));
  return play(playback, [&](const Moment& moment) {
    listen(format_log_line(moment.step, moment.machine->observation()));
  });
}

}  // namespace tenure::report

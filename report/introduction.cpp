// The head of a story: what it assumes.
#include <fmt/ranges.h>

#include "tenure/java/start_up.hpp"
#include "tenure/report/explain.hpp"
#include "tenure/report/g1/story.hpp"
#include "tenure/scenario/text/characters.hpp"
#include "tenure/scenario/text/flags.hpp"

namespace tenure::report {
namespace {

std::string java_line(const Playback& playback) {
  const Settings& settings = playback.scenario.settings;
  if (const auto& profile = playback.profile; profile && !profile->jvm_options.empty()) {
    const bool turns_off = profile->has_tlabs() && !settings.tuning.use_tlab;
    return format_flags(settings) + ' ' + profile->jvm_options + (turns_off ? " -XX:-UseTLAB" : "");
  }
  if (settings.heap) return "none: a JVM cannot be given a `heap` line";
  if (!java::has_jvm(settings)) return "none: no JVM follows this policy";
  return fmt::format("{} (JDK {})", java::options_for(settings), settings.policy.jdk);
}

// The options of a JVM that would run it, and the state that it starts from.
void describe_run(const Playback& playback, Lines& lines) {
  const Settings& settings = playback.scenario.settings;
  const JavaRun& run = playback.java;
  const bool is_live = playback.profile && !playback.profile->jvm_options.empty();
  const auto say = [&](std::string label, std::string text) {
    lines.push_back({Tone::plain, 0, std::move(label), std::move(text)});
  };
  if (is_live || playback.insight == Insight::reasons) {
    say("java", java_line(playback));
    if (!run.left_out.empty()) {
      say("",
          fmt::format("without {}, with which a JVM also collects for its classes", run.left_out));
    }
    if (settings.startup != 0) {
      say("start", fmt::format("a TLAB, and {} of garbage in Eden for the JVM's own objects",
                               rounded(settings.startup)));
    } else if (is_live) {
      say("start", "an empty Eden: full collections have packed the JVM's own objects into old");
    } else if (settings.resident != 0) {
      say("start", "an empty Eden, and only the resident bytes in old");
    } else if (!run.from_java && !java::has_jvm(settings)) {
      say("start", "an empty heap");
    } else {
      const java::StartUp least = java::least_start_up(settings);
      say("start", fmt::format("an empty heap; `java` starts with {} or more of its own",
                               rounded(least.in_old + least.live + least.garbage)));
    }
  }
  if (run.from_java && !playback.log && settings.resident == 0) {
    const std::vector<std::string> changes = java::start_up_changes(playback.scenario, run);
    if (!changes.empty()) {
      say("", fmt::format("after a real start-up, this run may end differently: {}",
                          fmt::join(changes, ", ")));
    }
  }
  if (run.ended_at != 0) {
    say("end", fmt::format("an OutOfMemoryError ends the program at line {}", run.ended_at));
  }
}

}  // namespace

Lines introduce(const Playback& playback) {
  if (playback.is_forecast() || (playback.profile && playback.profile->has_regions()))
    return introduce_g1(playback);
  const Settings& settings = playback.scenario.settings;
  const std::string subject = text::harmless(playback.subject, 200);
  Lines lines;
  if (playback.insight == Insight::reasons) {
    lines.push_back({Tone::plain, 0, "policy",
                     fmt::format("{}, {}", to_string(settings.policy),
                                 playback.log ? "compared with " + subject : "on the model")});
  } else {
    const bool went_beyond =
        playback.insight == Insight::objects && playback.profile && playback.profile->claims != 0;
    lines.push_back({Tone::plain, 0, "subject",
                     fmt::format("{}, as observed: {}, so there are no reasons", subject,
                                 went_beyond ? "a statement ran that its policy does not know"
                                             : "it claims no whole policy")});
  }
  describe_run(playback, lines);
  if (playback.insight == Insight::objects) return lines;
  const Capacities sizes = capacities(settings);
  std::string heap = fmt::format("Eden {}, two survivor spaces of {}, old {}", rounded(sizes.eden),
                                 rounded(sizes.survivor), rounded(sizes.old));
  if (settings.resident != 0) heap += fmt::format(" with {} resident", rounded(settings.resident));
  lines.push_back({Tone::plain, 0, "heap", std::move(heap)});
  lines.push_back({Tone::plain, 0, "sizes",
                   fmt::format("in bytes, with a header of {} for an array and {} for an instance",
                               playback.layout.array_header, playback.layout.instance_header)});
  return lines;
}

}  // namespace tenure::report

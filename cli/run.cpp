#include <unistd.h>

#include <cstdlib>

#include "tenure/cli/page.hpp"
#include "tenure/properties/search/counterexample.hpp"
#include "tenure/report/comparison.hpp"
#include "tenure/report/output.hpp"
#include "tenure/report/story.hpp"

namespace tenure::cli {
namespace {

bool wants_colour() {
  const char* no_colour = std::getenv("NO_COLOR");
  const char* terminal = std::getenv("TERM");
  return isatty(STDOUT_FILENO) != 0 && (no_colour == nullptr || *no_colour == '\0') &&
         (terminal == nullptr || std::string_view(terminal) != "dumb");
}

std::optional<Violation> print(const report::Playback& playback, const RunArguments& arguments) {
  if (arguments.log) {
    return report::tell_log(playback,
                            [](std::string_view line) { report::say(stdout, "{}\n", line); });
  }
  const auto listen = [colour = wants_colour()](const report::Lines& lines) {
    report::say(stdout, "{}", report::render(lines, colour));
  };
  return arguments.why ? report::tell_life(playback, *arguments.why, arguments.all, listen)
                       : report::tell_story(playback, arguments.all, listen);
}

int print(const report::Comparison& comparison, const RunArguments& arguments) {
  report::say(stdout, "{}",
              arguments.json ? format_json(comparison) + '\n'
                             : render(tell_comparison(comparison), wants_colour()));
  return report::Reports().status(comparison.violation ? exit_violation : exit_holds);
}

int run_one(const Common& common, const RunArguments& arguments) {
  refuse_to_overwrite(common.html, {arguments.file});
  std::optional<Worker> worker;
  if (common.subject) worker.emplace(subject_of(common));
  const ScenarioFile file =
      load_scenario(arguments.file, common, worker ? worker->profile() : Profile{});
  if (!worker && arguments.log) require_exact_policy(file, "--log");
  if (!worker && common.html) require_exact_policy(file, "--html");
  if (arguments.json) {
    report::Comparison alone;
    file.located([&] { alone.add(file.scenario, file.java, arguments.all); });
    if (alone.violation)
      report::say(stderr, "FAILED\n{}", describe(*alone.violation, file.scenario));
    return print(alone, arguments);
  }
  report::Playback playback = worker ? record(*worker, file) : report::Playback{file.scenario};
  playback.java = file.java;
  playback.violation = file.located([&] { return print(playback, arguments); });
  if (playback.violation) {
    report::say(arguments.log ? stderr : stdout, "\nFAILED\n{}",
                describe(*playback.violation, file.scenario));
  }
  report::Reports reports;
  reports.attempt([&] { write_page(common, playback, file); });
  return reports.status(playback.violation ? exit_violation : exit_holds);
}

}  // namespace

int run(const Common& common, const RunArguments& arguments) {
  try {
    return run_one(common, arguments);
  } catch (const java::NoCollector& open) {
    if (arguments.log || arguments.why || common.html || common.subject) throw;
    return print(report::compare_collectors(open.source, arguments.all), arguments);
  }
}

}  // namespace tenure::cli

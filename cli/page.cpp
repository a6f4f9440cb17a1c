#include "tenure/cli/page.hpp"

#include "tenure/properties/search/files.hpp"
#include "tenure/report/output.hpp"
#include "tenure/report/page/page.hpp"

namespace tenure::cli {

report::Playback record(Worker& worker, const ScenarioFile& file) {
  report::LogFile log;
  worker.restart();
  const Verdict verdict = check_file(worker, file, log.path());
  return report::playback_of_subject(file.scenario, worker.spec().name, worker.profile(), verdict,
                                     std::move(log));
}

void write_page(const Common& common, const report::Playback& playback, const ScenarioFile& file) {
  if (!common.html) return;
  std::fflush(stdout);
  write_file(*common.html, file.located([&] { return report::page_of(playback, file.source); }));
  report::say(stderr, "page      {}\n", *common.html);
}

void write_page(const Common& common, Worker& worker, const ScenarioFile& file) {
  if (common.html && !interrupted) write_page(common, record(worker, file), file);
}

void write_page(const Common& common, Worker& worker, const Scenario& scenario,
                const std::string& name) {
  if (!common.html) return;
  const Source source{name, format_scenario(scenario)};
  // It is read back for its line numbers.
  write_page(common, worker,
             {.source = source, .scenario = parse_scenario(source), .lenient = true});
}

}  // namespace tenure::cli

#include "tenure/cli/page.hpp"

#include <fmt/format.h>

#include "tenure/properties/search/counterexample.hpp"
#include "tenure/report/output.hpp"
#include "tenure/report/page/page.hpp"

namespace tenure::cli {
namespace {

void save(const std::string& path, const std::string& page) {
  std::fflush(stdout);
  write_file(path, page);
  report::say(stderr, "page      {}\n", path);
}

}  // namespace

report::Playback record(Worker& worker, const ScenarioFile& file) {
  report::LogFile log;
  worker.restart();
  const Verdict verdict = check_file(worker, file, log.path());
  return report::playback_of_subject(file.scenario, worker.spec().name, worker.profile(), verdict,
                                     std::move(log));
}

void write_page(const Common& common, const report::Playback& playback, const ScenarioFile& file) {
  if (!common.html) return;
  save(*common.html, file.located([&] { return report::page_of(playback, file.source); }));
}

void write_page(const Common& common, Worker& worker, const ScenarioFile& file) {
  if (common.html && !interrupted) write_page(common, record(worker, file), file);
}

void write_page(const Common& common, Worker& worker, const Scenario& scenario,
                const std::string& name) {
  if (common.html && !interrupted) save(*common.html, report::page_of_case(worker, scenario, name));
}

}  // namespace tenure::cli

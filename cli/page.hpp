// Runs that are kept for a story or a page. Without --html, write_page() does nothing.
#pragma once

#include "tenure/cli/inputs.hpp"
#include "tenure/report/playback.hpp"

namespace tenure::cli {

// Runs a file on the subject, and keeps its log.
report::Playback record(Worker& worker, const ScenarioFile& file);

void write_page(const Common& common, const report::Playback& playback, const ScenarioFile& file);
// These two run the scenario once more. The second is for one that has no text.
void write_page(const Common& common, Worker& worker, const ScenarioFile& file);
void write_page(const Common& common, Worker& worker, const Scenario& scenario,
                const std::string& name);

}  // namespace tenure::cli

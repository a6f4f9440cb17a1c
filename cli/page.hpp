// --html. Each does nothing unless it was given.
#pragma once

#include "tenure/cli/inputs.hpp"
#include "tenure/report/playback.hpp"

namespace tenure::cli {

// Runs a user's file on the subject, and keeps its log.
report::Playback record(Worker& worker, const ScenarioFile& file);

void write_page(const Common& common, const report::Playback& playback, const ScenarioFile& file);
// These two run the scenario once more.
void write_page(const Common& common, Worker& worker, const ScenarioFile& file);
void write_page(const Common& common, Worker& worker, const Scenario& scenario,
                const std::string& name);

}  // namespace tenure::cli

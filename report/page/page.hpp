// One self-contained HTML page that shows a run. Its size is bounded, whatever the run's.
#pragma once

#include <string>

#include "tenure/report/playback.hpp"
#include "tenure/scenario/text/scenario_text.hpp"

namespace tenure::report {

// `source` is the text that the scenario was read from. The playback's violation must be set.
std::string page_of(const Playback& playback, const Source& source);

}  // namespace tenure::report

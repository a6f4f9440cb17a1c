// The end of a subject's process, as a violation.
#pragma once

#include <string_view>

#include "tenure/properties/checker/violation.hpp"
#include "tenure/properties/worker/frames.hpp"

namespace tenure {

// From its wait status, its stack and what it printed.
Violation death_by(int status, const std::vector<Frame>& frames, std::string_view output);

// Whether it is a crash that a traced run may find a stack for: see tracer.hpp.
bool lacks_stack(const Violation& violation);
// Takes the stack from that run, if it crashed in the same step. The signature stays.
void add_stack(Violation& crash, const Violation& traced);

// `actual` says what it was still doing.
Violation hang_in(std::vector<Frame> frames, const std::string& actual);
Violation blow_up_in(const std::vector<Frame>& frames);

// Memory that stays after close().
Violation leak_of(Bytes kept, std::uint64_t heaps);
bool is_leak(const Violation& violation);
// Whether it takes the watchdog's patience to see this failure.
bool is_stall(const Violation& violation);

}  // namespace tenure

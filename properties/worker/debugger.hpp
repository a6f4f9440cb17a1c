// A scenario under gdb. The worker runs there alone, with no keeper and no watchdog.
#pragma once

#include "tenure/properties/worker/protocol.hpp"
#include "tenure/properties/worker/subjects.hpp"

namespace tenure {

// Replaces this process by gdb, which runs the scenario and then takes `gdb_arguments`. It stops at
// a crash if `crashes`, or else after the last step to run, with the heap open. Throws InputError.
[[noreturn]] void become_gdb(const SubjectSpec& spec, protocol::CheckRequest job, bool crashes,
                             const std::vector<std::string>& gdb_arguments);

// In the worker.
bool is_debugged();
[[noreturn]] void run_debugged(Describe linked_in);

}  // namespace tenure

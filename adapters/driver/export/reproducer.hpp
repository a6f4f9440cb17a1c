// Turns a failing scenario into a program that fails too, by running candidates.
#pragma once

#include "bench.hpp"
#include "tenure/properties/worker/worker.hpp"

namespace tenure::driver {

// `violation` is what the scenario does on the worker's subject, which is a driver. The search for
// a program that fails ends after `time`. Throws InputError.
Reproducer reproduce(const Scenario& scenario, const std::optional<Violation>& violation,
                     Worker& worker, std::chrono::duration<double> time);

}  // namespace tenure::driver

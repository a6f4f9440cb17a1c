// The worker's side: the process in which a subject runs.
#pragma once

#include <functional>

#include "tenure/properties/checker/finding.hpp"
#include "tenure/properties/worker/subjects.hpp"

namespace tenure {

// Makes the case with an index.
using CaseMaker = std::function<Case(std::uint64_t index)>;
// Reads what Worker::search() was given.
using SourceReader = CaseMaker (*)(const std::string& source);

// Answers the harness until it hangs up, then exits.
[[noreturn]] void serve(SourceReader read_source, Describe linked_in = nullptr);

}  // namespace tenure

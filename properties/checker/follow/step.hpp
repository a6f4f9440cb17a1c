// One step of a collector, as it is shown to those who judge it.
#pragma once

#include <optional>
#include <span>

#include "tenure/model/collections.hpp"

namespace tenure {

// The heap right after one collection.
struct Report {
  Collection kind = Collection::minor;
  Observation seen;
};

struct Step {
  Op op = Op::allocate;
  ObjectId fresh = null_object;  // of a `new`, which the graph has begun and not yet finished
  const Observation& seen;       // at the end; with reports, its objects may be left out
  std::optional<std::span<const Report>> reports = std::nullopt;
  const Marks* live =
      nullptr;  // what the variables reach, if a walk in this step has found that out
};

}  // namespace tenure

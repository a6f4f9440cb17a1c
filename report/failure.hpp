// The step at which a run fails, where the model has nothing to say of it.
#pragma once

#include "tenure/report/explain.hpp"

namespace tenure::report {

// The objects that the violation names, in its own order.
std::vector<ObjectId> named_in_failure(const Moment& moment);

// The broken rule, and all that the program has built up to there.
void tell_failure(const Moment& moment, const Detail& detail, Lines& lines);

}  // namespace tenure::report

// A forecast in words.
#pragma once

#include "tenure/report/g1/foresight.hpp"
#include "tenure/report/words.hpp"

namespace tenure::report {

// "at least one young collection; how many depends on timing"
std::string collections_in_words(const g1::Forecast& forecast);
// Why G1 may collect in the last step. It has some pause.
Line pause_in_words(const Foresight& sight);
// The rule that has put an object where it is, or that decides when it is freed.
std::string rule_for(const Foresight& sight, ObjectId id, g1::Fate fate);
// What the last step shows the program, if it reads a mark word or a weak reference.
std::optional<std::string> answer_in_words(const Foresight& sight);

}  // namespace tenure::report

// The model's comparisons and outcomes in words.
#pragma once

#include <string>
#include <string_view>

#include "tenure/model/trace.hpp"
#include "tenure/properties/checker/violation.hpp"

namespace tenure {

// The rule that each belongs to, and a short name for tables.
Rule rule_of(Question question);
Rule rule_of(Outcome outcome);
std::string_view name_of(Question question);
std::string_view name_of(Outcome outcome);
// Whether a policy can come to it.
bool applies(Question question, const Policy& policy);
bool applies(Outcome outcome, const Policy& policy);

// The comparison as it came out: "size 4194320 > Eden's free space 2097104".
std::string to_string(const Decision& decision);
std::string to_string(const Decision& decision, std::string (*spell)(std::uint64_t number));

}  // namespace tenure

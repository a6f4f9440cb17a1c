#include "tenure/properties/search/case_source.hpp"

namespace tenure {

void CaseSource::take(Measured measured) {
  plan.measures = std::move(measured.measures);
  failed_trial = std::move(measured.failed_trial);
}

Case CaseSource::make(std::uint64_t index) const {
  std::optional<Plan> unmeasured;
  if (index < unmeasured_cases) unmeasured.emplace(plan).measures = {};
  Case made = index == unmeasured_cases && failed_trial
                  ? Case{failed_trial->scenario}
                  : generate_case(unmeasured ? *unmeasured : plan, seed, index);
  exclusions.apply(made.scenario, seed + index);
  return made;
}

std::string CaseSource::packed() const { return protocol::Message::pack(*this); }

CaseMaker read_case_source(const std::string& packed) {
  return [source = protocol::Message::unpack<CaseSource>(packed)](std::uint64_t index) {
    return source.make(index);
  };
}

}  // namespace tenure

#include "tenure/properties/search/case_source.hpp"

namespace tenure {

void CaseSource::take(Measured measured) {
  plan.measures = std::move(measured.measures);
  failed_trial = std::move(measured.failed_trial);
}

Case CaseSource::make(std::uint64_t index) const {
  if (index == unmeasured_cases && failed_trial) return {failed_trial->scenario};
  if (index >= unmeasured_cases) return generate_case(plan, seed, index);
  Plan unmeasured = plan;
  unmeasured.measures = {};
  return generate_case(unmeasured, seed, index);
}

std::string CaseSource::packed() const { return protocol::Message::pack(*this); }

CaseMaker read_case_source(const std::string& packed) {
  return [source = protocol::Message::unpack<CaseSource>(packed)](std::uint64_t index) {
    return source.make(index);
  };
}

}  // namespace tenure

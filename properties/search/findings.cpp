#include "tenure/properties/search/findings.hpp"

#include <algorithm>

namespace tenure {

std::string_view name_of(Standing standing) {
  switch (standing) {
    case Standing::open:
      return "open";
    case Standing::flaky:
      return "flaky";
    case Standing::waiting:
      return "waiting";
    case Standing::known:
      return "known";
    case Standing::fixed:
      return "fixed";
  }
  __builtin_unreachable();
}

std::string_view name_of(Conclusion conclusion) {
  switch (conclusion) {
    case Conclusion::passed:
      return "passed";
    case Conclusion::failed:
      return "failed";
    case Conclusion::unchecked:
      return "unchecked";
    case Conclusion::cut_short:
      return "interrupted";
  }
  __builtin_unreachable();
}

std::size_t Findings::count(Standing standing) const {
  return std::ranges::count(records, standing, &FindingRecord::standing);
}

std::size_t Findings::failures() const {
  return count(Standing::open) + count(Standing::flaky) + count(Standing::waiting);
}

int Findings::exit_status(Conclusion conclusion) const {
  const auto is_the_adapters = [](const FindingRecord& record) {
    return record.standing > Standing::waiting ||
           record.signature.starts_with(name_of(Rule::contract));
  };
  const bool is_bad_input = failures() != 0 && std::ranges::all_of(records, is_the_adapters);
  return static_cast<int>(is_bad_input ? Conclusion::unchecked : conclusion);
}

Conclusion Findings::conclude(const Evidence& evidence) const {
  if (failures() != 0) return Conclusion::failed;
  if (evidence.cut_short) return Conclusion::cut_short;
  return evidence.passed == 0 ? Conclusion::unchecked : Conclusion::passed;
}

}  // namespace tenure

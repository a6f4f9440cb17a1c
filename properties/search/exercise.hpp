// What a search hardly made the subject do, so that its pass says little about it.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tenure/properties/checker/tally.hpp"
#include "tenure/properties/search/findings.hpp"
#include "tenure/properties/subject/profile.hpp"

namespace tenure {

// "minor collections": 12 of 3,000 "collections were minor ones"
struct Shortfall {
  std::string what;
  std::uint64_t count;
  std::uint64_t of;
  std::string_view measure;
};

std::vector<Shortfall> hardly_exercised(const Tally& tally, const Cases& cases,
                                        const Profile& profile);

}  // namespace tenure

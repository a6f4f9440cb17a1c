#include "tenure/model/g1/places.hpp"

#include <fmt/ranges.h>

#include <vector>

namespace tenure::g1 {

Places Places::only(Space space, std::uint32_t age) {
  Places places;
  (space == Space::old ? places.old : places.young).set(age);
  return places;
}

bool Places::allows(Space space, std::uint32_t age) const {
  if (space == Space::old) return old[age];
  return young[age] && space == (age == 0 ? Space::eden : Space::from);
}

Places& Places::operator|=(const Places& more) {
  young |= more.young;
  old |= more.old;
  return *this;
}

std::string to_string(Places::Ages ages) {
  std::vector<std::string> runs;
  for (std::uint32_t age = 0; age <= max_age; ++age) {
    if (!ages[age]) continue;
    const std::uint32_t first = age;
    while (age < max_age && ages[age + 1]) ++age;
    runs.push_back(first == age ? fmt::to_string(age) : fmt::format("{} to {}", first, age));
  }
  return fmt::to_string(fmt::join(runs, " or "));
}

std::string to_string(const Places& places) {
  const Places::Ages survivors = Places::Ages(places.young).reset(0);
  std::vector<std::string> parts;
  if (places.young[0]) parts.emplace_back("Eden");
  if (survivors.any()) parts.push_back("a survivor region at age " + to_string(survivors));
  if (places.old.any()) parts.push_back("old at age " + to_string(places.old));
  return fmt::to_string(fmt::join(parts, ", or "));
}

}  // namespace tenure::g1

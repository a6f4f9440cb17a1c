#pragma once

#include <string>

#include "tenure/properties/search/search.hpp"

namespace tenure {

inline SubjectSpec test_subject(const std::string& name) {
  return find_subject(TEST_SUBJECTS + name);
}
inline SubjectSpec crooked(const std::string& bend) { return test_subject("crooked.so:" + bend); }

inline Search seeded_search(const SubjectSpec& subject, std::uint64_t cases) {
  return {.source = {{Worker(subject).probed_profile()}, 1}, .cases = cases};
}

}  // namespace tenure

// What `tenure run` says under a G1 policy.
#pragma once

#include <set>

#include "tenure/report/story.hpp"

namespace tenure::report {

// The head of the story: the JVM that it stands for, and its regions.
Lines introduce_g1(const Playback& playback);

// The steps that have something to say, and then where each variable's object is. With a number,
// the steps that bear on that object.
std::optional<Violation> tell_g1_story(const Playback& playback, std::optional<ObjectNumber> only,
                                       bool all, const Listener& listen);

// The same in brief, to set beside other collectors.
struct G1Outlook {
  struct Place {
    std::string where;  // "humongous, then freed", "Eden, then survivor or old"
    std::string rule;
  };
  std::string collections;
  std::map<ObjectNumber, Place> places;          // of those asked for that are made
  std::map<std::uint64_t, std::string> answers;  // by step: mark words and weak references
  bool runs_out_of_memory = false;               // for certain
};
// The scenario has a G1 policy. Throws StatementError.
G1Outlook foresee_g1(const Scenario& scenario, const JavaRun& run,
                     const std::set<ObjectNumber>& objects);

}  // namespace tenure::report

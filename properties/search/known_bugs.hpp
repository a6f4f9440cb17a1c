// Tells whether a failure is a bug that has been seen before. docs/ci.md says how.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "tenure/properties/search/failure_facts.hpp"
#include "tenure/properties/search/neighbourhood.hpp"

namespace tenure {

// A bug is known by the symptoms that it shows and the circumstances that it needs. Both start as
// those of its counterexample, and widen as other scenarios near that one are found to fail.
class KnownBug {
 public:
  KnownBug(std::string name, const Finding& example, const Profile& profile);

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] bool has_signature_of(const Violation& violation) const {
    return violation.signature() == example_.violation.signature() &&
           !are_different_checks(violation, example_.violation);
  }

  // At first sight, with no further run.
  [[nodiscard]] bool shows_in(const Violation& violation, const Circumstances& facts) const;
  // Counts a failure that shows it, and says whether that one should have a closer look all the
  // same.
  bool is_due_for_audit();
  // Whether a failure could be this bug, once it is shrunk.
  [[nodiscard]] bool may_explain(const Violation& violation) const;
  // Whether a shrunk failure has what this bug needs, and one of its symptoms or a tie to one.
  bool explains(Worker& worker, const Finding& shrunk);
  // Takes note that a failure which did not show this bug did so once it was shrunk.
  void concede(const Violation& violation, const Circumstances& facts);

 private:
  [[nodiscard]] bool has_needs(const Violation& violation, const Circumstances& facts) const;
  void survey(Worker& worker, std::uint64_t attempts);
  bool weigh(const Finding& other, const Profile& profile, int score);
  bool leads_to(Worker& worker, const std::string& signature);

  std::string name_;
  Finding example_;
  bool is_opaque_;  // the example cannot be varied, so only its signature counts
  Circumstances needs_;
  std::set<std::string> symptoms_;
  Neighbourhood surveyed_;
  std::uint64_t variants_ = 0;            // that failed there as the example does
  std::map<std::string, bool> leads_to_;  // by signature
  std::map<Circumstance, int> need_scores_;
  std::map<std::string, int> symptom_scores_;
  std::map<Circumstance, int> missed_needs_;
  std::map<std::string, int> conceded_symptoms_;
  std::uint64_t sightings_ = 0;
  std::uint64_t audits_ = 0;
};

class KnownBugs {
 public:
  // `finding` is a counterexample, best a shrunk one, that fails on this worker or is flaky.
  void learn(Worker& worker, const std::string& name, const Finding& finding);
  // The name of the bug that `failure` shows, which need not be shrunk. None if it is a new one.
  // It may run scenarios on the worker, and so throws Interrupted.
  std::optional<std::string> recognize(Worker& worker, const Finding& failure);
  // The same, for when there is no time to run anything.
  [[nodiscard]] std::optional<std::string> guess(const Profile& profile,
                                                 const Finding& failure) const;
  // Whether `failure` shows a known bug at first sight. Shrinking a new one should shun those.
  [[nodiscard]] bool resembles_one(const Profile& profile, const Finding& failure) const;

 private:
  std::optional<std::string> investigate(Worker& worker, const Finding& failure,
                                         const Circumstances& facts);

  std::vector<KnownBug> bugs_;
};

}  // namespace tenure

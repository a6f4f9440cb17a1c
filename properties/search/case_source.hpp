// The cases of a search. Each follows from its index alone, in whichever process it is made.
#pragma once

#include "tenure/properties/search/enumerator.hpp"
#include "tenure/properties/search/measure.hpp"
#include "tenure/properties/worker/serve.hpp"

namespace tenure {

// Most bugs show in less time than measuring takes, so a search starts with this many cases.
constexpr std::uint64_t unmeasured_cases = 200;

struct CaseSource {
  Plan plan;
  std::uint64_t seed = 0;
  Exclusions exclusions{};
  std::optional<Finding> failed_trial = std::nullopt;  // of measuring: it is the next case

  // With a depth the cases are not random, but every scenario of up to so many statements.
  std::optional<std::size_t> depth = std::nullopt;
  std::vector<std::uint64_t> totals{};  // the scenarios of up to each length, once it is counted
  std::vector<Bookmark> bookmarks{};

  // Cases come in rounds. Prepares the round that starts with this case, and returns where it ends.
  // Throws as the worker does.
  std::uint64_t prepare(std::uint64_t first, Worker& worker);
  [[nodiscard]] Case make(std::uint64_t index) const;
  // For a Worker::search() that starts with this case.
  [[nodiscard]] std::string packed(std::uint64_t first) const;
};

// For serve().
CaseMaker read_case_source(const std::string& packed);

template <class Archive>
void fields(Archive& a, Plan& p) {
  Measures& m = p.measures;
  a(p.profile, p.policy, p.sizes, p.longest_object, m.period, m.room, m.edges, m.stores,
    m.finest_knobs, m.steps_in_a_cycle);
}

template <class Archive>
void fields(Archive& a, Finding& f) {
  a(f.scenario, f.violation);
}

template <class Archive>
void fields(Archive& a, CaseSource& s) {
  a(s.plan, s.seed, s.exclusions, s.failed_trial, s.bookmarks);
}

}  // namespace tenure

// The policies and invariants again, stated on what a collector was seen to do, with no call into
// the model's rules. A mistake in the model shows against these, and a collector that follows only
// part of a policy is held to them. Each claim has a file in this folder.
#pragma once

#include "tenure/properties/checker/oracle.hpp"

namespace tenure {

class Claims final : public Oracle {
 public:
  explicit Claims(Scene& scene);

  void started() override;
  void looked(const Look& look) override;
  void ended(const Ending& ending) override;

 private:
  using AgeBytes = std::array<Bytes, max_age + 1>;
  struct Place {
    Space space = Space::eden;
    std::uint32_t age = 0;
    std::uint64_t rank = 0;  // rises with the address, within a space
  };

  // The bytes promoted so far, in double precision where a JVM has single.
  struct Average {
    double samples = 0;
    double sum = 0;
    double weighted = 0;
    double deviation = 0;
    bool known = true;
  };

  [[nodiscard]] bool claimed(std::uint32_t claim) const { return (claims_ & claim) != 0; }
  [[nodiscard]] Bytes room(const Observation& state, Space space) const;
  [[nodiscard]] bool is_past_pretenure_threshold(Bytes size) const;
  [[nodiscard]] std::optional<bool> guarantee_allows(const Observation& state) const;

  void only_large_objects_are_pretenured(const Step& step) const;
  void objects_go_to_eden_first(const Step& step) const;
  void memory_runs_out_only_when_full(const Step& step) const;
  void minor_runs_only_under_guarantee(const Step& step, bool minor_ran);
  void survivors_age_or_are_promoted(const Observation& after) const;
  void threshold_follows_survivor_ages(const Observation& after, const AgeBytes& survivors) const;
  void full_collection_keeps_order(const Observation& after, ObjectId fresh) const;

  static std::string outcome_of(const Observation& seen);
  void check(const Step& step, std::uint64_t minor_collections);
  void collected(Collection kind, const Observation& after, const AgeBytes& survivors,
                 const Step& step);
  void sample(Bytes promoted);
  void remember(const Observation& state);

  std::uint32_t claims_;
  const Rules& rules_ = scene_.config.rules;
  const Tuning& tuning_ = scene_.config.tuning;
  BySpace<Bytes> capacity_;

  Observation before_;  // without objects
  By<ObjectId, Place> places_;
  std::vector<AgeBytes> bytes_by_age_;  // in from-space, at each walk in this step
  std::uint64_t ranks_ = 0;
  Average average_;
  std::optional<bool> tight_ = false;
};

}  // namespace tenure

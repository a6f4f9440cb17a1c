// A subject with a G1 policy keeps to what is certain of G1: see model/g1/rules.hpp. Whether it
// collects in a step is its own affair.
#pragma once

#include <map>

#include "tenure/model/g1/rules.hpp"
#include "tenure/properties/checker/oracle.hpp"

namespace tenure {

class G1Claims final : public Oracle {
 public:
  explicit G1Claims(Scene& scene) : Oracle(scene, Check::policy, scene.profile.has_regions()) {}

  void started() override;
  void beginning(const Statement& statement) override;
  void born(ObjectId id, tenure_ref ref, const tenure_object* place) override;
  void ended(const Ending& ending) override;

 private:
  void check_humongous_regions() const;
  g1::YoungCollection check_threshold(const Ending& ending);
  void check_move(ObjectId id, const tenure_object& now, const g1::YoungCollection& young,
                  const Ending& ending);
  void count_move(const Object& object, const tenure_object& was, const tenure_object& now,
                  const Ending& ending);
  void check_garbage(const tenure_object& object, const Ending& ending) const;

  Settings settings_;
  Trace trace_{.wanted = false, .counts = scene_.options.tally};
  g1::Regions regions_;

  // As the last step left them.
  By<ObjectId, tenure_object> places_;
  std::uint64_t free_regions_ = 0;
  std::optional<g1::AgeTable> copied_ =
      g1::AgeTable{};  // unknown if a full collection followed at once
  // Humongous objects that any young collection must free once they are dead, by address.
  std::map<std::uint64_t, std::string> reclaimable_;
};

}  // namespace tenure

// A space's used bytes are those of its objects, and a minor collection empties Eden and to-space.
#pragma once

#include "tenure/properties/checker/oracle.hpp"

namespace tenure {

class UsedBytes final : public Oracle {
 public:
  explicit UsedBytes(Scene& scene) : Oracle(scene, Check::policy, !scene.profile.has_regions()) {}

  void looked(const Look& look) override {
    if (look.after == Collection::minor) check_emptied(look);
    BySpace<Bytes> least;
    for (const tenure_object& object : scene_.inspector.objects()) {
      least.values[object.space] += object.size_bytes;
    }
    least[Space::old] += scene_.config.resident;
    for (const Space space : all_spaces) {
      const bool old = space == Space::old;
      if (old && (profile_.claims & TENURE_SLIDING_OLD) == 0) continue;
      const Bytes used = look.seen.used[space];
      const Bytes capacity = look.usage.capacity_bytes[static_cast<std::size_t>(space)];
      const bool has_buffers = space == Space::eden
                                   ? scene_.config.tuning.use_tlab
                                   : collector_of(scene_.config).buffer[Space::to] != 0;
      const bool may_hold_more = has_buffers || (old ? scene_.config.rules.dead_wood == DeadWood::on
                                                     : look.after == Collection::failed_minor);
      if (used < least[space] || (used > least[space] && !may_hold_more)) {
        wrong(Rule::used_bytes, space, fmt::format("{}, those of its objects", least[space]), used);
      }
      if (used > capacity)
        wrong(Rule::used_bytes, space, fmt::format("at most {}", capacity), used);
    }
  }

 private:
  [[noreturn]] static void wrong(Rule rule, Space space, std::string expected, Bytes used) {
    breach(rule, fmt::format("the bytes used in {}", name_of(space)), std::move(expected),
           fmt::to_string(used));
  }

  void check_emptied(const Look& look) const {
    for (const Space space : {Space::eden, Space::to}) {
      const bool has_fresh = space == Space::eden && look.seen.placed == space;
      const Bytes allowed = has_fresh ? graph_[look.fresh].size : 0;
      if (look.seen.used[space] == allowed) continue;
      wrong(Rule::young_empty_after_minor, space, fmt::to_string(allowed), look.seen.used[space]);
    }
  }
};

}  // namespace tenure

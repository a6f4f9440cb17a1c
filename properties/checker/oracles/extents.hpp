// No two objects overlap, and every age fits in four bits.
#pragma once

#include <algorithm>

#include "tenure/properties/checker/oracle.hpp"

namespace tenure {

class Extents final : public Oracle {
 public:
  explicit Extents(Scene& scene) : Oracle(scene, Check::extents) {}

  void looked(const Look& /*look*/) override {
    const Objects& objects = scene_.inspector.objects();
    for (const tenure_object& object : objects) {
      if (object.age <= max_age) continue;
      breach(Rule::age_fits_4_bits, "the age of " + describe(object), "at most 15",
             fmt::to_string(object.age));
    }
    check_in_address_order(objects, false);
    if (spaces_interleave(objects)) {
      Objects by_address = objects;
      std::ranges::sort(by_address, {}, &tenure_object::address);
      check_in_address_order(by_address, true);
    }
  }

 private:
  using Objects = std::vector<tenure_object>;

  static std::string describe(const tenure_object& object) {
    return fmt::format("an object of {} bytes in {}", object.size_bytes,
                       name_of(static_cast<Space>(object.space)));
  }

  static void check_in_address_order(const Objects& objects, bool across_spaces) {
    for (std::size_t i = 1; i < objects.size(); ++i) {
      const tenure_object& lower = objects[i - 1];
      const tenure_object& upper = objects[i];
      if (!across_spaces && lower.space != upper.space) continue;
      if (upper.address - lower.address < lower.size_bytes) {
        breach(Rule::no_overlap, "the object after " + describe(lower),
               fmt::format("at least {} bytes on", lower.size_bytes),
               fmt::format("{} bytes on", upper.address - lower.address));
      }
    }
  }

  static bool spaces_interleave(const Objects& objects) {
    struct Extent {
      std::uint64_t begin = 0;
      std::uint64_t end = 0;
    };
    std::array<Extent, all_spaces.size()> extents;
    for (const tenure_object& object : objects) {
      Extent& extent = extents[object.space];
      if (extent.end == 0) extent.begin = object.address;
      extent.end = object.address + object.size_bytes;
    }
    for (std::size_t a = 0; a < extents.size(); ++a) {
      for (std::size_t b = 0; b < a; ++b) {
        if (extents[a].begin < extents[b].end && extents[b].begin < extents[a].end) return true;
      }
    }
    return false;
  }
};

}  // namespace tenure

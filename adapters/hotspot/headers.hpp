// What an object's own words say, under any collector.
#pragma once

#include "tenure/hotspot/jvm.hpp"

namespace tenure::hotspot {

class Headers {
 public:
  explicit Headers(const Jvm& jvm);

  [[nodiscard]] std::uint32_t age_of(Address object) const;
  // One of the compressed references that start at `first`.
  [[nodiscard]] Address reference(Address first, std::uint32_t index) const {
    const auto compressed = read<std::uint32_t>(first + index * sizeof(std::uint32_t));
    return compressed == 0 ? 0 : base_ + (Address{compressed} << shift_);
  }

 private:
  Address displaced_mark_offset_;
  Address base_;
  int shift_;
};

}  // namespace tenure::hotspot

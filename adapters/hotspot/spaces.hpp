// The state of a collector with an Eden, two survivor spaces and an old space, read from the JVM's
// memory.
#pragma once

#include "tenure/hotspot/jvm.hpp"
#include "tenure/subject.h"

namespace tenure::hotspot {

// Where a collector keeps it.
struct SpaceFields {
  Address spaces[4];  // where the pointer to each is, since the survivors trade theirs
  Address bottom_offset;
  Address top_offset;
  Address end_offset;
  Address threshold;
};

class Spaces {
 public:
  Spaces(const Jvm& jvm, const SpaceFields& fields);

  [[nodiscard]] std::uint64_t used(tenure_space space) const;
  [[nodiscard]] std::uint64_t capacity(tenure_space space) const;
  [[nodiscard]] std::uint32_t threshold() const { return read<std::uint32_t>(fields_.threshold); }

  [[nodiscard]] tenure_space space_of(Address object) const;
  [[nodiscard]] std::uint32_t age_of(Address object) const;
  [[nodiscard]] Address decompress(std::uint32_t reference) const {
    return reference == 0 ? 0 : base_ + (Address{reference} << shift_);
  }

 private:
  [[nodiscard]] Address get(tenure_space space, Address field) const {
    return read(read(fields_.spaces[space]) + field);
  }

  SpaceFields fields_;
  Address displaced_mark_offset_;
  Address base_;
  int shift_;
};

}  // namespace tenure::hotspot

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
  explicit Spaces(const SpaceFields& fields) : fields_(fields) {}

  [[nodiscard]] std::uint64_t used(tenure_space space) const;
  [[nodiscard]] std::uint64_t capacity(tenure_space space) const;
  [[nodiscard]] std::uint32_t threshold() const { return read<std::uint32_t>(fields_.threshold); }

  [[nodiscard]] tenure_space space_of(Address object) const;

 private:
  [[nodiscard]] Address get(tenure_space space, Address field) const {
    return read(read(fields_.spaces[space]) + field);
  }

  SpaceFields fields_;
};

}  // namespace tenure::hotspot

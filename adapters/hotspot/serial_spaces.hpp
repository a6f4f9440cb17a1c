// The Serial collector's state, read from the JVM's memory.
#pragma once

#include "tenure/hotspot/jvm.hpp"
#include "tenure/subject.h"

namespace tenure::hotspot {

class SerialSpaces {
 public:
  explicit SerialSpaces(const Jvm& jvm);

  [[nodiscard]] std::uint64_t used(tenure_space space) const;
  [[nodiscard]] std::uint64_t capacity(tenure_space space) const;
  [[nodiscard]] std::uint32_t threshold() const { return read<std::uint32_t>(threshold_); }

  [[nodiscard]] tenure_space space_of(Address object) const;
  [[nodiscard]] std::uint32_t age_of(Address object) const;
  [[nodiscard]] Address decompress(std::uint32_t reference) const {
    return reference == 0 ? 0 : base_ + (Address{reference} << shift_);
  }

 private:
  [[nodiscard]] Address get(tenure_space space, Address field) const {
    return read(read(spaces_[space]) + field);
  }

  Address spaces_[4];  // where the pointer to each is, since the survivors trade theirs
  Address threshold_;
  Address bottom_offset_;
  Address top_offset_;
  Address end_offset_;
  Address displaced_mark_offset_;
  Address base_;
  int shift_;
};

}  // namespace tenure::hotspot

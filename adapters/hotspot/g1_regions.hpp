// G1's regions, read from the JVM's memory. JDK 8 does not export what kind each one is.
#pragma once

#include "tenure/hotspot/jvm.hpp"
#include "tenure/subject.h"

namespace tenure::hotspot {

class G1Regions {
 public:
  G1Regions(const Jvm& jvm, const tenure_config& config);

  [[nodiscard]] std::uint64_t size() const { return size_; }
  [[nodiscard]] tenure_space space_of(Address object) const;
  // The first byte of each humongous object.
  [[nodiscard]] std::vector<Address> humongous_objects() const;
  // As subject.h says of a collector with regions.
  void describe(tenure_usage& out) const;

 private:
  [[nodiscard]] std::uint32_t kind_of(std::uint64_t index) const;

  Address table_ = 0;
  std::uint64_t count_ = 0;
  std::uint64_t size_ = 0;
  Address bottom_ = 0;
  Address kind_offset_;
  std::uint32_t starts_humongous_;
  std::uint64_t target_percent_;
  const volatile std::uint64_t& threshold_;
  const volatile std::uint64_t& target_bytes_;
};

}  // namespace tenure::hotspot

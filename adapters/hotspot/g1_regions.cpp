#include "tenure/hotspot/g1_regions.hpp"

namespace tenure::hotspot {
namespace {

constexpr std::uint32_t free_kind = 0;
constexpr std::uint32_t eden_kind = 2;
constexpr std::uint32_t survivor_kind = 3;

tenure_space space_of_kind(std::uint32_t kind) {
  if (kind == eden_kind) return TENURE_EDEN;
  return kind == survivor_kind ? TENURE_FROM : TENURE_OLD;
}

}  // namespace

G1Regions::G1Regions(const Jvm& jvm, const tenure_config& config)
    : kind_offset_(jvm.field({"G1HeapRegion::_type", "HeapRegion::_type"}) +
                   jvm.field({"G1HeapRegionType::_tag", "HeapRegionType::_tag"})),
      starts_humongous_(jvm.version() >= 21 ? 4 : 12),
      target_percent_(config.target_survivor_percent),
      threshold_(jvm.counter("sun.gc.policy.tenuringThreshold")),
      target_bytes_(jvm.counter("sun.gc.policy.desiredSurvivorSize")) {
  const Address table = read(jvm.field({"Universe::_collectedHeap"})) +
                        jvm.field({"G1CollectedHeap::_hrm"}) +
                        jvm.field({"G1HeapRegionManager::_regions", "HeapRegionManager::_regions"});
  table_ = read(table + jvm.field({"G1HeapRegionTable::_base"}));
  count_ = read(table + jvm.field({"G1HeapRegionTable::_length"}));
  size_ = 1UL << read<std::uint32_t>(table + jvm.field({"G1HeapRegionTable::_shift_by"}));
  bottom_ = read(table + jvm.field({"G1HeapRegionTable::_bias"})) * size_;
}

std::uint32_t G1Regions::kind_of(std::uint64_t index) const {
  const Address region = read(table_ + index * sizeof(Address));
  return region == 0 ? free_kind : read<std::uint32_t>(region + kind_offset_);
}

tenure_space G1Regions::space_of(Address object) const {
  return space_of_kind(kind_of((object - bottom_) / size_));
}

std::vector<Address> G1Regions::humongous_objects() const {
  std::vector<Address> objects;
  for (std::uint64_t index = 0; index < count_; ++index) {
    if (kind_of(index) == starts_humongous_) objects.push_back(bottom_ + index * size_);
  }
  return objects;
}

void G1Regions::describe(tenure_usage& out) const {
  out.region_bytes = size_;
  for (std::uint64_t index = 0; index < count_; ++index) {
    const std::uint32_t kind = kind_of(index);
    if (kind != free_kind) out.used_bytes[space_of_kind(kind)] += size_;
  }
  for (const tenure_space space : {TENURE_EDEN, TENURE_FROM, TENURE_OLD})
    out.capacity_bytes[space] = count_ * size_;
  out.threshold = static_cast<std::uint32_t>(threshold_);
  // G1 exports only the share of them that TargetSurvivorRatio gives, rounded down.
  if (target_percent_ != 0)
    out.capacity_bytes[TENURE_TO] =
        (target_bytes_ * 100 / target_percent_ + size_ - 1) / size_ * size_;
}

}  // namespace tenure::hotspot

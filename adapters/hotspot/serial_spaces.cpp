#include "tenure/hotspot/serial_spaces.hpp"

#include <atomic>

namespace tenure::hotspot {

SerialSpaces::SerialSpaces(const Jvm& jvm)
    : bottom_offset_(jvm.field({"ContiguousSpace::_bottom", "Space::_bottom"})),
      top_offset_(jvm.field({"ContiguousSpace::_top"})),
      end_offset_(jvm.field({"ContiguousSpace::_end", "Space::_end"})),
      displaced_mark_offset_(jvm.field({"ObjectMonitor::_metadata", "ObjectMonitor::_header"})),
      base_(read(jvm.field({"CompressedOops::_base", "CompressedOops::_narrow_oop._base",
                            "Universe::_narrow_oop._base"}))),
      shift_(read<int>(jvm.field({"CompressedOops::_shift", "CompressedOops::_narrow_oop._shift",
                                  "Universe::_narrow_oop._shift"}))) {
  const Address heap = read(jvm.field({"Universe::_collectedHeap"}));
  const Address young =
      read(heap + jvm.field({"SerialHeap::_young_gen", "GenCollectedHeap::_young_gen",
                             "GenCollectedHeap::_gens"}));
  const Address old =
      read(heap + (jvm.version() == 8
                       ? jvm.field({"GenCollectedHeap::_gens"}) + sizeof(Address)
                       : jvm.field({"SerialHeap::_old_gen", "GenCollectedHeap::_old_gen"})));
  spaces_[TENURE_EDEN] = young + jvm.field({"DefNewGeneration::_eden_space"});
  spaces_[TENURE_FROM] = young + jvm.field({"DefNewGeneration::_from_space"});
  spaces_[TENURE_TO] = young + jvm.field({"DefNewGeneration::_to_space"});
  spaces_[TENURE_OLD] = old + jvm.field({"TenuredGeneration::_the_space",
                                         "OneContigSpaceCardGeneration::_the_space"});
  threshold_ = young + jvm.field({"DefNewGeneration::_tenuring_threshold"});
}

std::uint64_t SerialSpaces::used(tenure_space space) const {
  return get(space, top_offset_) - get(space, bottom_offset_);
}

std::uint64_t SerialSpaces::capacity(tenure_space space) const {
  return get(space, end_offset_) - get(space, bottom_offset_);
}

tenure_space SerialSpaces::space_of(Address object) const {
  for (const tenure_space space : {TENURE_EDEN, TENURE_FROM, TENURE_TO}) {
    if (object - get(space, bottom_offset_) < capacity(space)) return space;
  }
  return TENURE_OLD;
}

// A lock taken through JNI moves the mark word into a monitor. Another thread may put it back at
// any time after the unlock, so the monitor counts only if the object still points to it.
std::uint32_t SerialSpaces::age_of(Address object) const {
  constexpr Address lock_bits = 3;
  constexpr Address has_monitor = 2;
  const auto load = [](Address word) {
    return reinterpret_cast<const std::atomic<Address>*>(word)->load();
  };
  Address mark = load(object);
  if ((mark & lock_bits) == has_monitor) {
    const Address displaced = load(mark - has_monitor + displaced_mark_offset_);
    mark = load(object) == mark ? displaced : load(object);
  }
  return mark >> 3 & 15;
}

}  // namespace tenure::hotspot

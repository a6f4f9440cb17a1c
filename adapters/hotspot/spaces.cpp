#include "tenure/hotspot/spaces.hpp"

#include <atomic>

namespace tenure::hotspot {

Spaces::Spaces(const Jvm& jvm, const SpaceFields& fields)
    : fields_(fields),
      displaced_mark_offset_(jvm.field({"ObjectMonitor::_metadata", "ObjectMonitor::_header"})),
      base_(read(jvm.field({"CompressedOops::_base", "CompressedOops::_narrow_oop._base",
                            "Universe::_narrow_oop._base"}))),
      shift_(read<int>(jvm.field({"CompressedOops::_shift", "CompressedOops::_narrow_oop._shift",
                                  "Universe::_narrow_oop._shift"}))) {}

std::uint64_t Spaces::used(tenure_space space) const {
  return get(space, fields_.top_offset) - get(space, fields_.bottom_offset);
}

std::uint64_t Spaces::capacity(tenure_space space) const {
  return get(space, fields_.end_offset) - get(space, fields_.bottom_offset);
}

tenure_space Spaces::space_of(Address object) const {
  for (const tenure_space space : {TENURE_EDEN, TENURE_FROM, TENURE_TO}) {
    if (object - get(space, fields_.bottom_offset) < capacity(space)) return space;
  }
  return TENURE_OLD;
}

// A lock taken through JNI moves the mark word into a monitor. Another thread may put it back at
// any time after the unlock, so the monitor counts only if the object still points to it.
std::uint32_t Spaces::age_of(Address object) const {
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

#include "tenure/hotspot/headers.hpp"

#include <atomic>

namespace tenure::hotspot {

Headers::Headers(const Jvm& jvm)
    : displaced_mark_offset_(jvm.field({"ObjectMonitor::_metadata", "ObjectMonitor::_header"})),
      base_(read(jvm.field({"CompressedOops::_base", "CompressedOops::_narrow_oop._base",
                            "Universe::_narrow_oop._base"}))),
      shift_(read<int>(jvm.field({"CompressedOops::_shift", "CompressedOops::_narrow_oop._shift",
                                  "Universe::_narrow_oop._shift"}))) {}

// A lock taken through JNI moves the mark word into a monitor. Another thread may put it back at
// any time after the unlock, so the monitor counts only if the object still points to it.
std::uint32_t Headers::age_of(Address object) const {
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

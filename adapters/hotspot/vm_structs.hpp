// The table in which HotSpot tells debuggers where the fields of its C++ classes are.
#pragma once

#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <string_view>

namespace tenure::hotspot {

using Address = std::uintptr_t;

template <class T = Address>
T read(Address address) {
  T value;
  std::memcpy(&value, reinterpret_cast<const void*>(address), sizeof value);
  return value;
}

// The offset of "Class::field", or its address if it is static. Fields move between JDKs, so this
// takes every name that one has had. Throws Refusal.
Address find_field(void* libjvm, std::initializer_list<std::string_view> names);
// The address of an -XX flag's value. Throws Refusal.
Address find_flag(void* libjvm, std::string_view name);

}  // namespace tenure::hotspot

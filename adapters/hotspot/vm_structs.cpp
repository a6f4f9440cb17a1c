#include "tenure/hotspot/vm_structs.hpp"

#include <dlfcn.h>
#include <fmt/format.h>

#include "tenure/hotspot/refusal.hpp"

namespace tenure::hotspot {

namespace {

Address exported_by(void* libjvm, const char* symbol) {
  const void* variable = dlsym(libjvm, symbol);
  if (variable == nullptr) throw Refusal(fmt::format("this is not HotSpot: it lacks {}", symbol));
  return read(reinterpret_cast<Address>(variable));
}

}  // namespace

Address find_field(void* libjvm, std::initializer_list<std::string_view> names) {
  const auto exported = [libjvm](const char* symbol) { return exported_by(libjvm, symbol); };
  const Address table = exported("gHotSpotVMStructs");
  const Address stride = exported("gHotSpotVMStructEntryArrayStride");
  const Address type_name = exported("gHotSpotVMStructEntryTypeNameOffset");
  const Address field_name = exported("gHotSpotVMStructEntryFieldNameOffset");
  const Address is_static = exported("gHotSpotVMStructEntryIsStaticOffset");
  const Address offset = exported("gHotSpotVMStructEntryOffsetOffset");
  const Address address = exported("gHotSpotVMStructEntryAddressOffset");

  for (const std::string_view name : names) {
    const std::string_view type = name.substr(0, name.find("::"));
    const std::string_view field = name.substr(type.size() + 2);
    for (Address entry = table; read(entry + type_name) != 0; entry += stride) {
      if (type == read<const char*>(entry + type_name) &&
          field == read<const char*>(entry + field_name)) {
        return read(entry + (read<std::int32_t>(entry + is_static) != 0 ? address : offset));
      }
    }
  }
  throw Refusal(fmt::format("this JVM does not export {}", *names.begin()));
}

Address find_flag(void* libjvm, std::string_view name) {
  const auto exported = [libjvm](const char* symbol) { return exported_by(libjvm, symbol); };
  const Address first = read(find_field(libjvm, {"JVMFlag::flags", "Flag::flags"}));
  const Address name_offset = find_field(libjvm, {"JVMFlag::_name", "Flag::_name"});
  Address type = exported("gHotSpotVMTypes");
  for (;; type += exported("gHotSpotVMTypeEntryArrayStride")) {
    const std::string_view its_name =
        read<const char*>(type + exported("gHotSpotVMTypeEntryTypeNameOffset"));
    if (its_name == "JVMFlag" || its_name == "Flag") break;
  }
  const Address size = read(type + exported("gHotSpotVMTypeEntrySizeOffset"));
  for (Address flag = first; read(flag + name_offset) != 0; flag += size) {
    if (name != read<const char*>(flag + name_offset)) continue;
    return read(flag + find_field(libjvm, {"JVMFlag::_addr", "Flag::_addr"}));
  }
  throw Refusal(fmt::format("this JVM has no flag {}", name));
}

}  // namespace tenure::hotspot

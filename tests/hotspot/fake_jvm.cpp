// A libjvm.so that claims the version in FAKE_RELEASE, and fails to start as FAKE_FAILURE says.
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string_view>

namespace {

struct Entry {
  const char* type;
  const char* field;
  std::int32_t is_static;
  const void* address;
};

const char* const release = std::getenv("FAKE_RELEASE");
const Entry entries[] = {{"Abstract_VM_Version", "_s_vm_release", 1, &release}, {}};

}  // namespace

extern "C" {

const Entry* gHotSpotVMStructs = entries;
std::size_t gHotSpotVMStructEntryArrayStride = sizeof(Entry);
std::size_t gHotSpotVMStructEntryTypeNameOffset = offsetof(Entry, type);
std::size_t gHotSpotVMStructEntryFieldNameOffset = offsetof(Entry, field);
std::size_t gHotSpotVMStructEntryIsStaticOffset = offsetof(Entry, is_static);
std::size_t gHotSpotVMStructEntryOffsetOffset = offsetof(Entry, address);
std::size_t gHotSpotVMStructEntryAddressOffset = offsetof(Entry, address);

int JNI_CreateJavaVM(void*, void*, void*) {
  const std::string_view failure = std::getenv("FAKE_FAILURE");
  std::puts("my last words");
  if (failure == "exit") std::exit(0);
  if (failure == "abort") std::abort();
  return -1;
}
}

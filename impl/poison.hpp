// Under AddressSanitizer free space is poisoned, so that using a stale reference is reported.
#pragma once

#include <cstddef>

#if defined(__SANITIZE_ADDRESS__)
#define TENURE_IMPL_ASAN 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define TENURE_IMPL_ASAN 1
#endif
#endif

#ifdef TENURE_IMPL_ASAN
#include <sanitizer/asan_interface.h>
#endif

namespace tenure::impl {

#ifdef TENURE_IMPL_ASAN
inline void poison(const void* start, std::size_t bytes) {
  __asan_poison_memory_region(start, bytes);
}
inline void unpoison(const void* start, std::size_t bytes) {
  __asan_unpoison_memory_region(start, bytes);
}
#else
inline void poison(const void*, std::size_t) {}
inline void unpoison(const void*, std::size_t) {}
#endif

}  // namespace tenure::impl

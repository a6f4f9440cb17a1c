#include "tenure/impl/mapping.hpp"

#include <sys/mman.h>

#include <cstdint>

#include "tenure/impl/error.hpp"

namespace tenure::impl {

constexpr std::size_t huge_page_bytes = 2 << 20;

Mapping::Mapping(std::size_t bytes)
    : mapped_bytes_(bytes + huge_page_bytes),
      mapped_(mmap(nullptr, mapped_bytes_, PROT_READ | PROT_WRITE,
                   MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0)) {
  if (mapped_ == MAP_FAILED) throw Error("the system refused to map the heap's memory");
  const std::size_t to_boundary = -reinterpret_cast<std::uintptr_t>(mapped_) % huge_page_bytes;
  data_ = static_cast<std::byte*>(mapped_) + to_boundary;
#ifdef MADV_HUGEPAGE
  madvise(data_, bytes, MADV_HUGEPAGE);  // only advice: small pages work as well
#endif
}

Mapping::~Mapping() { munmap(mapped_, mapped_bytes_); }

}  // namespace tenure::impl

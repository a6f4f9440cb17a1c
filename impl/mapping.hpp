// Memory from the operating system for a heap to live in, on huge pages where it has them.
#pragma once

#include <cstddef>

namespace tenure::impl {

class Mapping {
 public:
  explicit Mapping(std::size_t bytes);  // throws Error
  ~Mapping();
  Mapping(const Mapping&) = delete;
  Mapping& operator=(const Mapping&) = delete;

  std::byte* data() const { return data_; }

 private:
  std::size_t mapped_bytes_;
  void* mapped_;
  std::byte* data_;
};

}  // namespace tenure::impl

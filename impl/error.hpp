#pragma once

#include <exception>

namespace tenure::impl {

// A heap cannot be set up as asked, or a host has passed one of its limits.
class Error : public std::exception {
 public:
  explicit Error(const char* literal) : reason_(literal) {}
  const char* what() const noexcept override { return reason_; }

 private:
  const char* reason_;
};

}  // namespace tenure::impl

// Objects that wait to be scanned. Its room is fixed, so that a collection needs no more memory
// than the heap has. What it drops is found again by a walk over the heap. There is a place for one
// object in 32, so at most 32 walks are needed.
#pragma once

#include <cstddef>

#include "tenure/impl/object.hpp"

namespace tenure::impl {

class WorkStack {
 public:
  explicit WorkStack(Slots room) : room_(room), top_(room.first) {}

  bool empty() const { return top_ == room_.first; }
  Ref pop() { return *--top_; }
  void push(Ref object) {
    if (top_ == room_.last) [[unlikely]] {
      overflowed_ = true;
    } else {
      *top_++ = object;
    }
  }

  // Whether anything was dropped since the last call.
  bool take_overflow() {
    const bool overflowed = overflowed_;
    overflowed_ = false;
    return overflowed;
  }

 private:
  Slots room_;
  Ref* top_;
  bool overflowed_ = false;
};

}  // namespace tenure::impl

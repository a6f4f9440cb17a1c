#pragma once

#include <array>

#include "tenure/report/playback.hpp"
#include "tenure/report/words.hpp"

namespace tenure::report {

// The totals of a run, in the same few bytes however long it is.
class Summary {
 public:
  void count(const Moment& moment);
  // The totals, and the heap as this moment leaves it.
  [[nodiscard]] Lines tell(const Moment& last) const;

 private:
  struct Sum {
    std::uint64_t objects = 0;
    Bytes bytes = 0;
  };
  enum Reason : std::uint8_t { age, dynamic_age, overflow, full, pretenure, too_large, no_room };

  void tell_ages(Lines& lines) const;

  Sum allocated_;
  std::array<Sum, no_room + 1> into_old_;
  Sum held_by_old_;
  std::array<Sum, max_age + 1> copied_;    // by the age that they reached
  std::array<Sum, max_age + 1> promoted_;  // by the age that they had
  std::uint64_t collecting_steps_ = 0;
  std::uint64_t failed_promotions_ = 0;
  std::uint64_t out_of_memory_ = 0;
  std::uint64_t order_dependent_ = 0;
};

}  // namespace tenure::report

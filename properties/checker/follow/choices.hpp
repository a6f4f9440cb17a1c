// Tries the ways in which a run can go. The run calls pick() wherever it has a choice, with the
// likeliest option as number 0. The ways that depart least from those come first.
#pragma once

#include <cstdint>
#include <deque>
#include <vector>

namespace tenure::following {

class Choices {
 public:
  explicit Choices(std::uint64_t most_runs) : runs_left_(most_runs) {}

  std::size_t pick(std::size_t options) {
    if (options < 2) return 0;
    if (next_ < way_.size()) return way_[next_++];
    for (std::size_t other = 1; other < options && !overflowed_; ++other) {
      overflowed_ = waiting_.size() + 1 >= runs_left_;
      if (!overflowed_) waiting_.emplace_back(way_).push_back(other);
    }
    ++next_;
    return way_.emplace_back(0);
  }

  // Prepares the next run, if there is one.
  bool next() {
    if (waiting_.empty()) return false;
    way_ = std::move(waiting_.front());
    waiting_.pop_front();
    next_ = 0;
    --runs_left_;
    return true;
  }

  // Whether there are more ways than runs.
  [[nodiscard]] bool overflowed() const { return overflowed_; }

 private:
  std::vector<std::size_t> way_;  // the picks of this run
  std::size_t next_ = 0;
  std::deque<std::vector<std::size_t>> waiting_;
  std::uint64_t runs_left_;
  bool overflowed_ = false;
};

}  // namespace tenure::following

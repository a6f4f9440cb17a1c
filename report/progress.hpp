#pragma once

#include <condition_variable>
#include <mutex>
#include <string>
#include <string_view>
#include <thread>

#include "tenure/properties/search/findings.hpp"
#include "tenure/report/words.hpp"

namespace tenure::report {

// A line on standard error: rewritten in place on a terminal, and elsewhere printed every few
// seconds. A thread of its own writes it, so it goes on while a subject stalls.
class Progress {
 public:
  explicit Progress(std::string first_line = "");

  void show(std::string_view line);
  void show_shrinking(const Finding& best);

 private:
  void repeat(const std::stop_token& stop);

  std::mutex mutex_;
  std::string line_;
  std::jthread thread_;
};

}  // namespace tenure::report

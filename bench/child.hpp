// A program that is spoken to in lines. It must end when its input does.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tenure/properties/worker/process.hpp"

namespace tenure::bench {

// Everything here throws std::runtime_error if the program is missing or has ended.
class Child {
 public:
  explicit Child(const std::vector<std::string>& command);
  ~Child() { finish(); }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  void write_line(const std::string& line);
  std::string read_line();

  double cpu_seconds() const { return process_->cpu_seconds(); }  // of all its threads so far
  double peak_resident_bytes() const;

  // Ends its input and waits. Returns whether it succeeded.
  bool finish();

 private:
  std::string name_;
  Descriptor socket_;
  std::optional<Process> process_;
};

}  // namespace tenure::bench

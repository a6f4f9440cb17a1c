// The driver's process, and the lines that go to it and come back.
//
// Whatever ends the driver ends this process in the same way. So the supervisor sees a driver's
// crash just as it sees an adapter's.
#pragma once

#include <sys/types.h>

#include <filesystem>

#include "declarations.hpp"

namespace tenure::driver {

// Runs a driver, or any file in its language, as the driver's #! line says.
class Launcher {
 public:
  // The argument is the driver's file. A second line takes the place of the program on the #! line.
  // Throws Unusable.
  explicit Launcher(std::string_view argument);

  [[nodiscard]] const std::filesystem::path& driver() const { return driver_; }
  [[nodiscard]] std::vector<std::string> command_for(const std::filesystem::path& file) const;
  // A program's own folder comes first, since it may start its neighbours by name.
  [[nodiscard]] std::string path_variable() const;

 private:
  std::filesystem::path driver_;
  std::vector<std::string> words_;
};

class Channel {
 public:
  // Starts the driver, and reads its declarations. Throws Unusable.
  explicit Channel(const Launcher& launcher);
  Channel(const Channel&) = delete;
  Channel& operator=(const Channel&) = delete;
  ~Channel();

  [[nodiscard]] const Declarations& declarations() const { return declarations_; }

  // Adds the end of the line.
  void send(std::string& line);
  // It is valid until the next call.
  std::string_view receive();
  // Ends a case, and waits until the driver is ready for the next.
  void next_case();

 private:
  Declarations start();
  std::optional<std::string_view> read_line();
  int reap();

  std::vector<std::string> command_;
  std::string path_variable_;
  pid_t process_ = 0;
  int requests_ = -1;
  int answers_ = -1;
  std::string unread_;
  std::size_t line_bytes_ = 0;  // at the start of that, which were the last line
  Declarations declarations_;
};

// Ends this process, with a notice by which the supervisor knows that the driver is at fault.
[[noreturn]] void garbled(std::string_view expected, std::string_view actual);

}  // namespace tenure::driver

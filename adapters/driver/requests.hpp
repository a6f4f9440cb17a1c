// Calls of a driver's functions. They wait in a batch until somebody needs a result.
#pragma once

#include <functional>
#include <span>

#include "channel.hpp"
#include "description.hpp"

namespace tenure::driver {

// A letter and its number, as docs/drivers.md lists them.
struct Argument {
  char letter;
  std::uint64_t number;
};
using Arguments = std::vector<Argument>;

class Requests {
 public:
  explicit Requests(Channel& channel) : channel_(channel) {}

  // Returns the place of the call's result in the next answer. With no function it passes `v` on.
  std::size_t add(Function function, const Arguments& arguments);
  // Sends the batch, and returns a result for each call.
  std::vector<std::string> ask();

  // Ends the batch with a call that serves. Until it is left, requests go to that serving.
  std::size_t enter(Function function, const Arguments& arguments);
  void leave(std::size_t calls);

  // The driver serves until this returns.
  std::function<void(std::uint64_t number)> on_finalizer;

 private:
  std::vector<std::string> await(std::size_t calls);
  void end_serving();

  Channel& channel_;
  std::string batch_;
  std::size_t calls_ = 0;
};

// The result of a call with `x`, or of a question: 0 or 1.
bool truth_of(std::string_view result);

}  // namespace tenure::driver

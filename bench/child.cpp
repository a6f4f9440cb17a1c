#include "child.hpp"

#include <sys/socket.h>
#include <unistd.h>

#include <fstream>
#include <stdexcept>
#include <utility>

namespace tenure::bench {

Child::Child(const std::vector<std::string>& command) : name_(command.front()) {
  auto [ours, theirs] = socket_pair();
  socket_ = std::move(ours);
  process_.emplace(
      Process::Launch{.command = command, .descriptors = {theirs.get()}, .input = theirs.get()});
}

void Child::write_line(const std::string& line) {
  const std::string text = line + '\n';
  if (send(socket_.get(), text.data(), text.size(), MSG_NOSIGNAL) < 0) {
    throw std::runtime_error(name_ + " ended early");
  }
}

std::string Child::read_line() {
  std::string line;
  for (char next = 0; next != '\n'; line += next) {
    if (read(socket_.get(), &next, 1) != 1) throw std::runtime_error(name_ + " ended early");
  }
  line.pop_back();
  return line;
}

double Child::peak_resident_bytes() const {
  std::ifstream status("/proc/" + std::to_string(process_->id()) + "/status");
  for (std::string word; status >> word;) {
    if (double kibibytes = 0; word == "VmHWM:" && status >> kibibytes) return kibibytes * 1024;
  }
  throw std::runtime_error("cannot read the peak memory of " + name_);
}

bool Child::finish() {
  socket_ = {};
  return process_->wait() == 0;
}

}  // namespace tenure::bench

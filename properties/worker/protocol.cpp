#include "tenure/properties/worker/protocol.hpp"

#include <sys/socket.h>

#include <cerrno>

namespace tenure::protocol {
namespace {

template <class Transfer>
bool transfer_all(std::size_t size, Transfer transfer) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t count = transfer(done);
    if (count > 0) {
      done += static_cast<std::size_t>(count);
    } else if (count == 0 || errno != EINTR) {
      return false;
    }
  }
  return true;
}

bool receive_all(int socket, void* data, std::size_t size) {
  return transfer_all(size, [&](std::size_t done) {
    return recv(socket, static_cast<char*>(data) + done, size - done, 0);
  });
}

}  // namespace

std::optional<Message> Message::receive(int socket) {
  constexpr std::size_t most = std::size_t{1} << 33;
  Message message;
  std::size_t size = 0;
  if (!receive_all(socket, &size, sizeof size) || size > most) return std::nullopt;
  message.bytes_.resize(size);
  if (!receive_all(socket, message.bytes_.data(), size)) return std::nullopt;
  message.read_ = 0;
  return message;
}

bool Message::send(int socket) {
  const std::size_t size = bytes_.size() - sizeof size;
  std::memcpy(bytes_.data(), &size, sizeof size);
  return transfer_all(bytes_.size(), [&](std::size_t done) {
    return ::send(socket, bytes_.data() + done, bytes_.size() - done, MSG_NOSIGNAL);
  });
}

void Message::raw(void* data, std::size_t size) {
  if (size == 0) return;
  if (read_) {
    *read_ += bytes_.copy(static_cast<char*>(data), size, *read_);
  } else {
    bytes_.append(static_cast<const char*>(data), size);
  }
}

}  // namespace tenure::protocol

#include "app/batch/channel.hpp"

#include <sys/socket.h>

#include "io/files/readable.hpp"

namespace prm {

void Channel::carry_bytes(std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    if (!is_sending_) wait_until_readable(socket_.get(), check_);
    const ssize_t done = is_sending_
                             ? ::send(socket_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL)
                             : ::recv(socket_.get(), bytes.data(), bytes.size(), 0);
    if (done <= 0) throw ChannelClosed();
    bytes = bytes.subspan(done);
  }
}

}  // namespace prm

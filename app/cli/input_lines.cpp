#include "app/cli/input_lines.hpp"

#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "io/files/readable.hpp"
#include "kernels/base/limits.hpp"

namespace prm {
namespace {

constexpr std::size_t kBufferBytes = 1 << 16;

}  // namespace

std::optional<std::string> InputLines::next() {
  std::string line;
  while (position_ < buffer_.size() || refill()) {
    const std::size_t end = std::min(buffer_.find('\n', position_), buffer_.size());
    if (line.size() <= limits::kLineBytes) line.append(buffer_, position_, end - position_);
    position_ = end + 1;
    if (end < buffer_.size()) return line;
  }
  if (line.empty()) return std::nullopt;
  return line;
}

bool InputLines::refill() {
  buffer_.resize(kBufferBytes);
  position_ = 0;
  ssize_t size = 0;
  do {
    wait_until_readable(STDIN_FILENO, [&] { monitor_.check(); });
    size = ::read(STDIN_FILENO, buffer_.data(), buffer_.size());
  } while (size < 0 && errno == EAGAIN);
  if (size < 0) {
    throw Error(Failure::kInput,
                "cannot read standard input: " + std::generic_category().message(errno));
  }
  buffer_.resize(size);
  return size > 0;
}

}  // namespace prm

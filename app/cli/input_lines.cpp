#include "app/cli/input_lines.hpp"

#include <unistd.h>

#include <cerrno>
#include <system_error>
#include <utility>

#include "io/files/readable.hpp"
#include "kernels/model/limits.hpp"

namespace prm {
namespace {

constexpr std::size_t kBufferBytes = 1 << 16;

/// Empty at the end of the input.
std::string_view read_some(std::string& buffer, const Monitor& monitor) {
  ssize_t size = 0;
  do {
    wait_until_readable(STDIN_FILENO, [&] { monitor.check(); });
    size = ::read(STDIN_FILENO, buffer.data(), buffer.size());
  } while (size < 0 && errno == EAGAIN);
  if (size < 0) {
    throw Error(Failure::kInput,
                "cannot read standard input: " + std::generic_category().message(errno));
  }
  return std::string_view(buffer).substr(0, size);
}

}  // namespace

void for_each_input_line(const Monitor& monitor,
                         const std::function<void(std::string_view)>& take) {
  std::string buffer(kBufferBytes, '\0');
  std::string line;
  while (true) {
    const std::string_view bytes = read_some(buffer, monitor);
    if (bytes.empty() && line.empty()) return;
    for (const char byte : bytes.empty() ? "\n" : bytes) {  // The last line may lack its end.
      if (byte == '\n') {
        take(std::exchange(line, {}));
      } else if (line.size() <= limits::kLineBytes) {
        line += byte;
      }
    }
  }
}

}  // namespace prm

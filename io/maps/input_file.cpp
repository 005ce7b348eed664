#include "io/maps/input_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>

#include "io/text/text_file.hpp"
#include "kernels/base/error.hpp"

namespace prm {
namespace {

[[noreturn]] void reject_unreadable() {
  throw Error(Failure::kInput, "cannot read it: " + std::generic_category().message(errno));
}

/// Opening a named pipe must not wait for its writer, but opening a file must wait for a file
/// server that holds a lease on it.
int open_to_read(const std::filesystem::path& path) {
  std::error_code ignored;
  const int waiting = std::filesystem::is_regular_file(path, ignored) ? 0 : O_NONBLOCK;
  return open(path.c_str(), O_RDONLY | O_CLOEXEC | waiting);
}

}  // namespace

InputFile::InputFile(const std::filesystem::path& path)
    : path_(path), descriptor_(open_to_read(path)) {
  if (!descriptor_) reject_unreadable();
  struct stat status{};
  if (fstat(descriptor_.get(), &status) != 0 || !S_ISREG(status.st_mode)) {
    throw Error(Failure::kInput, S_ISDIR(status.st_mode)
                                     ? "it is a folder; give a file"
                                     : "it is a pipe or a device; save it as a file first");
  }
  size_ = status.st_size;
  check_not_lfs_pointer(bytes(0, 64));
}

void InputFile::require(std::uint64_t offset, std::uint64_t count) const {
  if (offset > size_ || count > size_ - offset) {
    reject_damaged(fmt::format("it has {} bytes but needs {} from byte {}", size_, count, offset));
  }
}

void InputFile::read(std::uint64_t offset, std::span<std::byte> bytes) const {
  require(offset, bytes.size());
  while (!bytes.empty()) {
    const ssize_t count =
        pread(descriptor_.get(), bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count < 0 && errno == EINTR) continue;
    if (count < 0) reject_unreadable();
    if (count == 0) reject_damaged("it shrank while being read");
    bytes = bytes.subspan(count);
    offset += count;
  }
}

std::string InputFile::bytes(std::uint64_t offset, std::uint64_t count) const {
  if (offset >= size_) return {};
  std::string result(std::min(count, size_ - offset), '\0');
  read(offset, std::as_writable_bytes(std::span(result)));
  return result;
}

std::string InputFile::text() const {
  TextLimit().check(size_);
  return decode_text(bytes(0, size_));
}

void reject_damaged(std::string_view how) {
  throw Error(Failure::kInput,
              fmt::format("the file is truncated or damaged ({}); copy or save it again", how));
}

}  // namespace prm

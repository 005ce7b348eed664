#include "io/files/output_file.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <tuple>

namespace prm {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kBufferBytes = 1 << 20;
/// Write-back starts after each such step, so the disk works while the next bytes are made.
constexpr std::uint64_t kWriteBackStep = 2 << 20;
/// After each such step the writer waits for the one before. With little left to sync, both
/// committing and cancelling are prompt.
constexpr std::uint64_t kBacklogStep = 128 << 20;
/// A larger file leaves the page cache as it is written; emptying it at the end would take seconds.
constexpr std::uint64_t kLargestCached = 512 << 20;
constexpr std::size_t kPiecesAtOnce = 8;
constexpr int kPollMilliseconds = 50;
constexpr int kLongestLinkChain = 40;

std::string explanation(int error_number) {
  switch (error_number) {
    case ENOENT:
    case ENOTDIR:
      return "its folder does not exist; create the folder first";
    case EACCES:
    case EPERM:
    case EROFS:
      return "it or its folder is read-only; change the permissions or write elsewhere";
    case ENOSPC:
    case EDQUOT:
      return "the disk is full; free some space or write elsewhere";
    case EFBIG:
      return "it is larger than the file system or `ulimit -f` allows; write elsewhere";
    case EISDIR:
      return "it is a folder; give a file's name";
    case ESTALE:
      return "its temporary file was removed while it was written; run the command again";
    default:
      return std::generic_category().message(error_number) + "; write elsewhere";
  }
}

Error write_error(const fs::path& name, int error_number) {
  return {error_number == EISDIR ? Failure::kUsage : Failure::kRuntime,
          fmt::format("{}: cannot write it: {}", name.string(), explanation(error_number))};
}

/// Returns 0, or the system's error number.
int write_all(int descriptor, std::uint64_t offset, std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t done = ::pwrite(descriptor, bytes.data(), bytes.size(), offset);
    if (done < 0 && errno == EINTR) continue;
    if (done <= 0) return done < 0 ? errno : ENOSPC;
    offset += done;
    bytes = bytes.subspan(done);
  }
  return 0;
}

/// The file that a rename must replace, which need not exist. None for a device or a pipe.
std::optional<fs::path> file_behind(const fs::path& name) {
  if (name.empty()) throw Error(Failure::kUsage, "the output's name is empty; give a file's name");
  std::error_code error;
  const fs::file_status status = fs::status(name, error);
  if (fs::is_directory(status) || !name.has_filename()) throw write_error(name, EISDIR);
  if (error && status.type() != fs::file_type::not_found) throw write_error(name, error.value());
  if (fs::exists(status) && ::access(name.c_str(), W_OK) != 0) throw write_error(name, errno);
  if (fs::is_other(status)) return std::nullopt;

  fs::path file = fs::absolute(name, error);
  for (int links = 0; links < kLongestLinkChain && fs::is_symlink(file, error); ++links) {
    file = file.parent_path() / fs::read_symlink(file, error);
  }
  return file;
}

/// What the temporary file is named after and lies beside.
fs::path staging_place(const std::optional<fs::path>& target) {
  if (target) return *target;
  std::error_code error;
  const fs::path folder = fs::temp_directory_path(error);
  return (error ? fs::path("/tmp") : folder) / fmt::format("device-{}", ::getuid());
}

TemporaryFile temporary_for(const fs::path& name, const std::optional<fs::path>& target) {
  try {
    return TemporaryFile(staging_place(target));
  } catch (const std::system_error& error) {
    throw write_error(name, error.code().value());
  }
}

}  // namespace

OutputFile::OutputFile(const fs::path& target)
    : name_(target), target_(file_behind(target)), temporary_(temporary_for(name_, target_)) {
  // Before any byte is written, so that a private file is never readable. Both calls may be
  // refused, to a user who is not the owner or by a file system without owners, and that is fine.
  struct stat old{};
  if (!target_) {
    ::fchmod(temporary_.descriptor(), S_IRUSR | S_IWUSR);
  } else if (::stat(target_->c_str(), &old) == 0) {
    if (::fchown(temporary_.descriptor(), old.st_uid, old.st_gid) != 0) {
      std::ignore = ::fchown(temporary_.descriptor(), -1, old.st_gid);
    }
    ::fchmod(temporary_.descriptor(), (old.st_mode & 0777) | S_IRUSR | S_IWUSR);
  }
}

void OutputFile::append(std::string_view bytes) {
  buffer_ += bytes;
  if (buffer_.size() >= kBufferBytes) flush_buffer();
}

void OutputFile::flush_buffer() {
  write_at(appended_, std::as_bytes(std::span(buffer_)));
  appended_ += buffer_.size();
  buffer_.clear();
}

void OutputFile::write_at(std::uint64_t offset, std::span<const std::byte> bytes) {
  for (std::size_t done = 0; done < bytes.size(); done += kWriteBackStep) {
    const auto some =
        bytes.subspan(done, std::min<std::size_t>(bytes.size() - done, kWriteBackStep));
    if (const int error_number = write_all(temporary_.descriptor(), offset + done, some))
      fail(error_number);
    wrote(some.size());
  }
}

void OutputFile::reserve(std::uint64_t offset, std::uint64_t size) {
  // Where either call is refused, the pieces are written without it.
  std::ignore = ::fallocate(temporary_.descriptor(), 0, offset, size);
  if (!direct_) direct_ = Descriptor(::open(temporary().c_str(), O_WRONLY | O_DIRECT | O_CLOEXEC));
}

void OutputFile::write_async(Piece piece) {
  auto write = [this, direct = direct_.get(), piece = std::move(piece)]() mutable {
    const std::span bytes(piece.memory.data(), piece.size);
    if (write_all(direct, piece.offset, bytes) != 0) {
      if (const int error_number = write_all(temporary_.descriptor(), piece.offset, bytes))
        fail(error_number);
    }
    return std::move(piece);
  };
  pending_.push_back(std::async(std::launch::async, std::move(write)));
}

HostBuffer<std::byte> OutputFile::spare_memory() {
  return pending_.size() < kPiecesAtOnce ? HostBuffer<std::byte>(Piece::kBytes)
                                         : take_oldest().memory;
}

OutputFile::Piece OutputFile::take_oldest() {
  std::future<Piece> oldest = std::move(pending_.front());
  pending_.pop_front();
  Piece piece = oldest.get();
  wrote(piece.size);
  return piece;
}

void OutputFile::wrote(std::uint64_t bytes) {
  const std::uint64_t before = std::exchange(written_, written_ + bytes);
  const auto passed = [&](std::uint64_t step) { return before / step != written_ / step; };
  if (!target_ || !passed(kWriteBackStep)) return;

  const bool wait = passed(kBacklogStep);
  const int flags = SYNC_FILE_RANGE_WRITE | (wait ? SYNC_FILE_RANGE_WAIT_BEFORE : 0);
  // The system tells of a failed write only once, so this cannot be left to the final sync.
  if (::sync_file_range(temporary_.descriptor(), 0, 0, flags) != 0 &&
      (errno == EIO || errno == ENOSPC || errno == EDQUOT)) {
    fail(errno);
  }
  if (wait && written_ > kLargestCached) {
    ::posix_fadvise(temporary_.descriptor(), 0, 0, POSIX_FADV_DONTNEED);
  }
}

void OutputFile::commit(const Monitor& monitor) {
  flush_buffer();
  while (!pending_.empty()) take_oldest();
  monitor.check();
  if (!target_) {
    copy_to_device(monitor);
    return;
  }
  if (::fsync(temporary_.descriptor()) != 0 && errno != EINVAL) fail(errno);
  monitor.check();
  if (const int error_number = temporary_.rename_to(*target_)) fail(error_number);
}

void OutputFile::copy_to_device(const Monitor& monitor) {
  // Nothing here blocks, so a pipe that nobody reads cannot hold up cancelling.
  Descriptor device;
  while (!(device = Descriptor(::open(name_.c_str(), O_WRONLY | O_NONBLOCK | O_CLOEXEC)))) {
    if (const int error_number = errno; error_number != ENXIO || !fs::is_fifo(name_)) {
      fail(error_number);
    }
    ::poll(nullptr, 0, kPollMilliseconds);
    monitor.check();
  }
  buffer_.resize(kBufferBytes);
  for (off_t offset = 0;;) {
    const ssize_t size = ::pread(temporary_.descriptor(), buffer_.data(), buffer_.size(), offset);
    if (size < 0) fail(errno);
    if (size == 0) return;
    for (ssize_t sent = 0; sent < size;) {
      monitor.check();
      pollfd ready{device.get(), POLLOUT, 0};
      ::poll(&ready, 1, kPollMilliseconds);
      const ssize_t done = ::write(device.get(), buffer_.data() + sent, size - sent);
      if (done < 0 && errno != EAGAIN && errno != EINTR) fail(errno);
      sent += std::max<ssize_t>(done, 0);
    }
    offset += size;
  }
}

void OutputFile::fail(int error_number) const {
  throw write_error(name_, error_number);
}

void check_output(const fs::path& target, std::span<const fs::path> inputs) {
  for (const fs::path& input : inputs) {
    std::error_code error;
    if (fs::is_regular_file(input, error) && fs::equivalent(target, input, error)) {
      throw Error(
          Failure::kUsage,
          fmt::format(
              "the output {} is the input {}, which would be lost; write the output elsewhere",
              target.string(), input.string()));
    }
  }
  temporary_for(target, file_behind(target));
}

std::optional<std::uint64_t> free_space_for(const fs::path& target) {
  std::error_code error;
  const fs::space_info space = fs::space(staging_place(file_behind(target)).parent_path(), error);
  // Some network file systems report no sizes at all.
  if (error || space.capacity == 0) return std::nullopt;
  return space.available;
}

}  // namespace prm

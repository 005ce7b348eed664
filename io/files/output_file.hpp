#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <future>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "io/files/temporary_file.hpp"
#include "kernels/base/host_buffer.hpp"
#include "kernels/base/monitor.hpp"

namespace prm {

/// An output that appears whole or not at all: it is written as a hidden file beside the target,
/// and renamed once it is on the disk. Without `commit`, the target stays as it was.
///
/// A symbolic link is followed, and a file that is replaced keeps its permissions. A device or a
/// pipe is never replaced: it receives the bytes on `commit`. Failures throw kRuntime.
class OutputFile {
 public:
  /// Bytes for an aligned place in the file.
  struct Piece {
    static constexpr std::uint64_t kBytes = 2 << 20;
    /// A whole page on every processor, so that no page is written both ways.
    static constexpr std::uint64_t kAlignment = 64 << 10;

    HostBuffer<std::byte> memory;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
  };

  /// Also removes what a killed process left behind for this target.
  explicit OutputFile(const std::filesystem::path& target);

  const std::filesystem::path& name() const { return name_; }
  /// For a library that writes by name. It must have closed the file before `commit`.
  const std::filesystem::path& temporary() const { return temporary_.path(); }
  /// Tells of bytes that such a library wrote, so that they start on their way to the disk.
  void wrote(std::uint64_t bytes);

  /// Adds to what was appended before, through a buffer.
  void append(std::string_view bytes);
  void write_at(std::uint64_t offset, std::span<const std::byte> bytes);
  /// Several pieces are on their way at once, past the page cache where the file system allows. A
  /// failure may be thrown by a later call.
  void write_async(Piece piece);
  /// For a piece.
  HostBuffer<std::byte> spare_memory();
  /// Takes the room on the disk at once, so that pieces need not wait for each other.
  void reserve(std::uint64_t offset, std::uint64_t size);
  void commit(const Monitor& monitor = {});

  /// Throws the message for a system error number, naming the target.
  [[noreturn]] void fail(int error_number) const;

 private:
  void flush_buffer();
  Piece take_oldest();
  void copy_to_device(const Monitor& monitor);

  std::filesystem::path name_;                   ///< As the user gave it.
  std::optional<std::filesystem::path> target_;  ///< With links followed; none for a device.
  TemporaryFile temporary_;
  std::string buffer_;
  std::uint64_t appended_ = 0;
  std::uint64_t written_ = 0;
  Descriptor direct_;
  /// Last, so that they end before the file is closed.
  std::deque<std::future<Piece>> pending_;
};

/// Call before the work. Throws kUsage if the target is one of the inputs, under whatever name, or
/// is a folder, and kRuntime if it cannot be written.
void check_output(const std::filesystem::path& target,
                  std::span<const std::filesystem::path> inputs = {});

/// Bytes free where the target will be written, if the system can tell.
std::optional<std::uint64_t> free_space_for(const std::filesystem::path& target);

}  // namespace prm

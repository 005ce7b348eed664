#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <string_view>

#include "io/files/descriptor.hpp"

namespace prm {

/// Deflate cannot shrink data more than this, which bounds what a file can truly hold.
inline constexpr std::uint64_t kBestDeflateRatio = 1032;

/// A regular file, open for reading at any offset. Failures are kInput and do not name the file.
class InputFile {
 public:
  explicit InputFile(const std::filesystem::path& path);

  const std::filesystem::path& path() const { return path_; }
  std::uint64_t size() const { return size_; }

  /// Throws unless the file has all these bytes.
  void require(std::uint64_t offset, std::uint64_t count) const;
  void read(std::uint64_t offset, std::span<std::byte> bytes) const;
  /// Fewer than `count` where the file ends sooner.
  std::string bytes(std::uint64_t offset, std::uint64_t count) const;
  /// All of it, decoded as by decode_text.
  std::string text() const;

 private:
  std::filesystem::path path_;
  Descriptor descriptor_;
  std::uint64_t size_ = 0;
};

/// Throws kInput for a file that breaks its format's rules, saying how.
[[noreturn]] void reject_damaged(std::string_view how);

}  // namespace prm

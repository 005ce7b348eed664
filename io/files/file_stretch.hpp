#pragma once

#include "io/files/output_file.hpp"

namespace prm {

/// A stretch of an output that is filled from front to back. A long one goes to the disk in large
/// aligned pieces, while the next bytes are made.
class FileStretch {
 public:
  /// They take about 20 MB. Without them, each call writes through the page cache.
  enum class Buffers { kYes, kNo };

  /// The output must outlive it.
  FileStretch(OutputFile& output, std::uint64_t offset, std::uint64_t size,
              Buffers buffers = Buffers::kYes);

  std::uint64_t bytes_left() const { return end_ - position_; }
  /// No more than are left.
  void append(std::span<const std::byte> bytes);

 private:
  OutputFile* output_;
  std::uint64_t position_;
  std::uint64_t end_;
  /// What lies between these goes in pieces.
  std::uint64_t first_aligned_;
  std::uint64_t end_aligned_;
  OutputFile::Piece piece_;
};

}  // namespace prm

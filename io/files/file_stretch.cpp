#include "io/files/file_stretch.hpp"

#include <algorithm>

#include "kernels/model/cell.hpp"

namespace prm {

FileStretch::FileStretch(OutputFile& output, std::uint64_t offset, std::uint64_t size,
                         Buffers buffers)
    : output_(&output),
      position_(offset),
      end_(offset + size),
      first_aligned_(end_),
      end_aligned_(end_) {
  constexpr std::uint64_t kAlignment = OutputFile::Piece::kAlignment;
  if (buffers == Buffers::kNo || size < OutputFile::Piece::kBytes) return;
  first_aligned_ = divide_up(offset, kAlignment) * kAlignment;
  end_aligned_ = end_ / kAlignment * kAlignment;
  output.reserve(offset, size);
}

void FileStretch::append(std::span<const std::byte> bytes) {
  const auto take = [&](std::uint64_t end) {
    const auto some = bytes.first(std::min<std::uint64_t>(bytes.size(), end - position_));
    bytes = bytes.subspan(some.size());
    position_ += some.size();
    return some;
  };
  while (!bytes.empty()) {
    const std::uint64_t at = position_;
    if (at < first_aligned_ || at >= end_aligned_) {
      output_->write_at(at, take(at < first_aligned_ ? first_aligned_ : end_));
      continue;
    }
    if (piece_.size == 0) {
      piece_ = {output_->spare_memory(), at,
                std::min(OutputFile::Piece::kBytes, end_aligned_ - at)};
    }
    const std::uint64_t end = piece_.offset + piece_.size;
    std::ranges::copy(take(end), piece_.memory.data() + (at - piece_.offset));
    if (position_ == end) output_->write_async(std::exchange(piece_, {}));
  }
}

}  // namespace prm

#include "kernels/roadmap/block_layout.hpp"

#include <algorithm>

#include "kernels/collision/tiles.hpp"

namespace prm {

BlockLayout BlockLayout::fitting(std::int32_t nodes, bool distances, bool steps,
                                 double spare_bytes) {
  BlockLayout layout{nodes, distances, steps, kTile};
  const double bits_bytes = static_cast<double>(TileJob::saved_words(nodes)) * sizeof(TileRow);
  layout.keep_bits = bits_bytes + static_cast<double>(layout.ring_bytes()) <= spare_bytes;
  if (layout.keep_bits) spare_bytes -= bits_bytes;

  // Pinning memory takes time, so small jobs get small blocks. The largest keep a launch to
  // milliseconds, far below a display's watchdog.
  const double pairs = std::clamp(static_cast<double>(nodes) * nodes / 64, 0x1p18, 0x1p22);
  const double rows =
      std::min({pairs / nodes, spare_bytes / static_cast<double>(layout.ring_bytes()) * kTile,
                nodes + kTile - 1.0});
  layout.block_rows = static_cast<std::int32_t>(std::max(rows / kTile, 1.0)) * kTile;
  layout.blocks_per_launch = static_cast<std::int32_t>(
      std::clamp(spare_bytes / 4 / static_cast<double>(layout.ring_bytes()), 1.0, 4.0));
  return layout;
}

std::int32_t BlockLayout::block_count() const {
  return divide_up(nodes, block_rows);
}

std::int64_t BlockLayout::saved_words() const {
  return keep_bits && block_count() > 1 ? TileJob::saved_words(nodes) : 0;
}

RowBlock BlockLayout::block(std::int32_t number, std::byte* memory) const {
  const std::int32_t first_row = number * block_rows;
  RowBlock result{first_row, std::min(block_rows, nodes - first_row), nodes};
  const auto take = [&]<class T>(T*& matrix) {
    matrix = reinterpret_cast<T*>(memory);
    memory += result.entries() * sizeof(T);
  };
  if (distances) take(result.distances);
  if (steps) take(result.steps);
  take(result.collisions);
  return result;
}

}  // namespace prm

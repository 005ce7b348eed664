#pragma once

#include <cstddef>
#include <cstdint>

#include "kernels/model/row_block.hpp"

namespace prm {

/// Says which matrices are computed, and how their rows are split into blocks. The split never
/// changes a result.
struct BlockLayout {
  /// The number of blocks that are on their way from a GPU at once.
  static constexpr int kRingSlots = 3;

  std::int32_t nodes = 0;
  bool distances = true;
  bool steps = false;
  std::int32_t block_rows = 0;  ///< A multiple of kTile.
  bool keep_bits = true;        ///< Keep N as bits between blocks, so that no pair is tested twice.
  /// A launch waits for its slowest tile, so a GPU with memory of its own makes this many blocks at
  /// once.
  std::int32_t blocks_per_launch = 1;

  /// The fastest layout whose ring and bits fit in `spare_bytes`, else the smallest there is.
  static BlockLayout fitting(std::int32_t nodes, bool distances, bool steps, double spare_bytes);

  int bytes_per_entry() const { return 1 + (distances ? 4 : 0) + (steps ? 4 : 0); }
  std::int32_t block_count() const;
  std::int64_t block_bytes() const { return std::int64_t{block_rows} * nodes * bytes_per_entry(); }
  std::int64_t ring_bytes() const { return kRingSlots * block_bytes(); }
  std::int64_t saved_words() const;

  /// Lays out a block's matrices back to back in `memory`.
  RowBlock block(std::int32_t number, std::byte* memory) const;
};

}  // namespace prm

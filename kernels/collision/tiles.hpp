#pragma once

#include "kernels/model/metric.hpp"
#include "kernels/model/row_block.hpp"

// How the all-pairs matrices are split into square tiles, and which tiles need collision tests.

namespace prm {

/// The side of a tile, in nodes. A tile's collisions take one word, a TileRow, per row.
inline constexpr int kTile = 32;
using TileRow = std::uint32_t;
/// With fewer nodes than this, a tile's pairs lie too far apart to share obstacles, so a GPU skips
/// TileShade (cuda/tile_shade.cuh).
inline constexpr int kFewestNodesToShade = 4096;

/// The work for one block of rows, which starts at a multiple of kTile. The collision matrix N is
/// symmetric, so only tiles on or above the diagonal need a test. A tile's result is copied to its
/// mirror image: at once if that lies in the same block, and otherwise later through `saved`.
struct TileJob {
  /// What a tile needs: nothing, as its mirror image fills it; a test; or a copy from `saved`.
  enum class Work { kNone, kTest, kRecall };

  const Cell* nodes = nullptr;
  Metric metric;
  RowBlock block;
  /// The tiles above the diagonal, kept from block to block. It is null if they do not fit in
  /// memory, and their pairs are then tested again.
  TileRow* saved = nullptr;
  /// If this is set, N is written here as bits, a word per row and tile, in place of the block's
  /// matrices. Only a GPU supports it, and only for a block of all rows.
  TileRow* bits = nullptr;

  static constexpr std::int64_t saved_words(std::int64_t nodes) {
    const std::int64_t tiles = divide_up<std::int64_t>(nodes, kTile);
    return tiles * (tiles - 1) / 2 * kTile;
  }

  PRM_HD int first_tile_row() const { return block.first_row / kTile; }
  PRM_HD int tile_rows() const { return divide_up(block.rows, int{kTile}); }
  PRM_HD int tile_columns() const { return divide_up(block.columns, int{kTile}); }
  PRM_HD bool in_block(int tile_row) const {
    return tile_row >= first_tile_row() && tile_row < first_tile_row() + tile_rows();
  }

  PRM_HD Work work(int tile_row, int tile_column) const {
    if (tile_column >= tile_row) return Work::kTest;
    if (in_block(tile_column)) return Work::kNone;
    return saved != nullptr ? Work::kRecall : Work::kTest;
  }
  PRM_HD bool mirrors(int tile_row, int tile_column) const {
    return tile_column > tile_row && in_block(tile_column);
  }
  PRM_HD bool saves(int tile_row, int tile_column) const {
    return saved != nullptr && tile_column > tile_row && !in_block(tile_column);
  }
  PRM_HD TileRow* saved_tile(int tile_row, int tile_column) const {
    return saved + (std::int64_t{tile_column} * (tile_column - 1) / 2 + tile_row) * kTile;
  }

  /// How many pairs the block's tiles test.
  double tested_pairs() const {
    const double before = saved != nullptr ? block.first_row : 0;
    return block.rows * (block.columns - before - (block.rows + 1) / 2.0);
  }

  /// The index of a pair in the block's matrices.
  PRM_HD std::int64_t entry(int row, int column) const {
    return std::int64_t{row - block.first_row} * block.columns + column;
  }
};

}  // namespace prm

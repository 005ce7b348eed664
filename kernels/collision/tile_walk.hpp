#pragma once

#include <array>
#include <span>

#include "kernels/collision/leaping_walk.hpp"
#include "kernels/collision/tiles.hpp"

// Tests a whole tile of node pairs for collisions at once, on the CPU.

namespace prm {

struct BallWalk;

using Tile = std::array<TileRow, kTile>;

/// The nodes of a tile's rows and columns, at most kTile of each. For a LeapingWalk, a single row
/// may have kTile * kTile columns, whose bits then fill the tile row by row.
struct TileNodes {
  std::span<const Cell> rows;
  std::span<const Cell> columns;

  /// The first column to test in a row. A tile on the diagonal tests only the pairs above it.
  int first_column(int row) const { return rows.data() == columns.data() ? row + 1 : 0; }
};

/// Sets the bit of each pair that collides.
template <class Collides>
Tile test_tile(const Collides& collides, TileNodes nodes) {
  Tile hits{};
  for (int r = 0; r < std::ssize(nodes.rows); ++r) {
    for (int c = nodes.first_column(r); c < std::ssize(nodes.columns); ++c)
      hits[r] |= TileRow{collides(nodes.rows[r], nodes.columns[c])} << c;
  }
  return hits;
}

/// These overloads give the same result faster, by advancing the walks together in SIMD vectors.
Tile test_tile(const LeapingWalk& walk, TileNodes nodes);
Tile test_tile(const BallWalk& walk, TileNodes nodes);

}  // namespace prm

#pragma once

#include <array>
#include <span>

#include "kernels/collision/leaping_walk.hpp"
#include "kernels/collision/tiles.hpp"

namespace prm {

struct BallWalk;

using Tile = std::array<TileRow, kTile>;

/// The nodes of a tile's rows and columns, at most kTile of each. For a LeapingWalk, a single row
/// may have kTile * kTile columns, whose bits then fill the tile row by row.
struct TileNodes {
  std::span<const Cell> rows;
  std::span<const Cell> columns;

  /// Of those to test in a row: on the diagonal, only those above it are.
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

/// The same, faster: the walks advance together.
Tile test_tile(const LeapingWalk& walk, TileNodes nodes);
Tile test_tile(const BallWalk& walk, TileNodes nodes);

}  // namespace prm

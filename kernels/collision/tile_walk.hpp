#pragma once

#include <array>
#include <span>

#include "kernels/collision/leaping_walk.hpp"
#include "kernels/collision/tiles.hpp"

namespace prm {

struct BallWalk;

using Tile = std::array<TileRow, kTile>;

/// The nodes of a tile's rows and columns, at most kTile of each.
struct TileNodes {
  std::span<const Cell> rows;
  std::span<const Cell> columns;

  /// The columns to test in a row: on the diagonal only those above it.
  TileRow wanted(std::size_t row) const {
    const std::uint64_t skipped = rows.data() == columns.data() ? std::uint64_t{2} << row : 1;
    return static_cast<TileRow>((std::uint64_t{1} << columns.size()) - skipped);
  }
};

template <class Visit>
void for_each_bit(TileRow bits, Visit visit) {
  for (; bits != 0; bits &= bits - 1) visit(lowest_bit(bits));
}

/// Sets the bit of each wanted pair that collides.
template <class Collides>
Tile test_tile(const Collides& collides, TileNodes nodes) {
  Tile hits{};
  for (std::size_t r = 0; r < nodes.rows.size(); ++r) {
    for_each_bit(nodes.wanted(r), [&](int c) {
      hits[r] |= TileRow{collides(nodes.rows[r], nodes.columns[c])} << c;
    });
  }
  return hits;
}

/// The same, faster: a row's walks advance together.
Tile test_tile(const LeapingWalk& walk, TileNodes nodes);
Tile test_tile(const BallWalk& walk, TileNodes nodes);
/// One row alone: of the `wanted` among the others, those whose segment from `from` collides.
TileRow test_row(const LeapingWalk& walk, Cell from, const Cell* others, TileRow wanted);

}  // namespace prm

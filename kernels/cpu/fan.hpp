#pragma once

#include <span>

#include "kernels/common/leaping_walk.hpp"
#include "kernels/common/tiles.hpp"

namespace prm {

/// Bit i says whether the segment from `from` to `others[i]` collides. At most kTile of them.
template <class Collides>
TileRow collisions_from(const Collides& collides, Cell from, std::span<const Cell> others) {
  TileRow hits = 0;
  for (std::size_t i = 0; i < others.size(); ++i) hits |= TileRow{collides(from, others[i])} << i;
  return hits;
}

/// The same, with all the walks advancing together.
TileRow collisions_from(const LeapingWalk& walk, Cell from, std::span<const Cell> others);

}  // namespace prm

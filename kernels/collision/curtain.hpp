#pragma once

#include "kernels/model/cell.hpp"

namespace prm {

/// An upright rectangle of blocked cells, one cell thick, with which a GPU proves many collisions
/// without walking the segments. Whether a segment crosses it follows from slopes that each end has
/// by itself, so one curtain settles the pairs of a tile at four comparisons each.
struct Curtain {
  /// The slopes from a cell to each of the curtain's edges: positive where the cell lies within
  /// that edge. They are rounded down, so a crossing may be missed but is never made up.
  struct alignas(16) Slopes {
    std::int32_t first;
    std::int32_t last;
    std::int32_t bottom;
    std::int32_t top;
  };

  Cell low;
  Cell high;
  bool along_x = false;  ///< Otherwise it runs along y.

  /// `side` is 1 or -1. A cell that is not on that side crosses to no other.
  PRM_HD Slopes slopes_from(Cell cell, int side) const {
    // Half cells of the longest axis, times this, stay below -kNever.
    constexpr std::int32_t kScale = 1 << 13;
    constexpr std::int32_t kNever = -(1 << 30);
    const Cell above = cell - low;
    const Cell below = high - cell;
    const std::int32_t away = side * (along_x ? above.y : above.x);
    const auto slope = [=](std::int32_t cells) {
      return away > 0 ? (2 * cells + 1) * kScale / away - 1 : kNever;
    };
    return {slope(along_x ? above.x : above.y), slope(along_x ? below.x : below.y), slope(above.z),
            slope(below.z)};
  }

  /// Whether the segment between two cells crosses the curtain, given their slopes from opposite
  /// sides.
  PRM_HD static bool is_crossed(Slopes a, Slopes b) {
    return (int{b.first >= -a.first} & int{b.last >= -a.last} & int{b.bottom >= -a.bottom} &
            int{b.top >= -a.top}) != 0;
  }
};

}  // namespace prm

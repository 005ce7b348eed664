#pragma once

#include <vector>

#include "kernels/collision/free_space.hpp"

// The funnel algorithm on a 2D map: pulls a line tight round the obstacles, like a thread. The
// result is the shortest path for a point in the line's homotopy class.

namespace prm {

/// In cells: how far a thread stays from the obstacles along each axis. A power of two, so that
/// corners which lie in a line still do.
inline constexpr double kThreadGap = 0x1p-13;

/// A point of a line on a 2D map.
struct Peg {
  Vec at;
  /// 1 for an obstacle's corner on the line's left, -1 on its right, 0 for a point in the open.
  int side = 0;
};

/// The 2D cross product, which is positive for a turn to the left.
inline double turn(Vec in, Vec out) {
  return in.x * out.y - in.y * out.x;
}

/// The shortest thread that passes every obstacle of a 2D map on the same side as a line that
/// touches none. Both are in cells. An end within 3 kThreadGap of a cell's side moves that far from
/// it.
std::vector<Peg> pulled_thread(std::span<const Vec> line, BitGridView blocked);

}  // namespace prm

#pragma once

#include <functional>
#include <span>
#include <vector>

#include "kernels/base/monitor.hpp"
#include "kernels/model/bit_grid.hpp"
#include "kernels/model/geometry.hpp"
#include "kernels/model/graph.hpp"

namespace prm {

/// A 2D map, as a robot finds it.
struct LaneSite {
  /// The cells on whose centres it may not stand. It can step between any others that share a side.
  const BitGrid& blocked;
  /// Whether it can drive straight from one centre to another.
  std::function<bool(Cell, Cell)> is_free;
  Point resolution;
  double radius_m = 0;
  /// Is told the bytes that the lanes will take once their cells are known, and may throw.
  std::function<void(double)> reserve = [](double /*bytes*/) {};
};

struct Lanes {
  std::vector<Cell> nodes;  ///< In the order of the grid's cells.
  Graph graph;              ///< Without lengths.
  double spacing_m = 0;
  std::int64_t pockets = 0;  ///< The regions that were left out.
};

/// The most that `draw_lanes` takes for its grids.
inline constexpr std::int64_t kLaneBytesPerCell = 32;

/// A sparse graph of free edges that meet only at nodes: down the middle of aisles and doors, and
/// as a grid with diagonals across open floor. It has a node on each of the stops, which must be
/// free, and one component for each region of free space, but for small pockets without a stop.
///
/// Nodes lie about `spacing_m` apart; with 0, that follows the floor's size. The map must have a
/// free cell. The result is the same on every machine: ties go by the order of the cells.
Lanes draw_lanes(const LaneSite& site, std::span<const Cell> stops, double spacing_m,
                 const Monitor& monitor = {});

}  // namespace prm

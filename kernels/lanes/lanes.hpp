#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "kernels/base/monitor.hpp"
#include "kernels/collision/vec.hpp"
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

/// A free cell that must have a node.
struct LaneStop {
  Cell cell;
  std::optional<Vec> facing;  ///< Where a robot looks there, as a unit vector.
};

struct LaneStyle {
  double spacing_m = 0;  ///< Between nodes, roughly; with 0, it follows the floor's size.
  bool one_way = false;
};

struct Lanes {
  std::vector<Cell> nodes;  ///< In the order of the grid's cells.
  Graph graph;              ///< Without lengths. A one-way lane has a single entry.
  double spacing_m = 0;
  std::int64_t pockets = 0;  ///< The regions that were left out.
  /// By their index among the stops: the docks, those that another lane passes within a robot's
  /// width, and those that face some way but have no spur along it.
  std::vector<std::size_t> docks;
  std::vector<std::size_t> cramped;
  std::vector<std::size_t> askew;
};

/// The most that `draw_lanes` takes for its grids.
inline constexpr std::int64_t kLaneBytesPerCell = 32;

/// A sparse graph of free edges that meet only at nodes: down the middle of aisles and doors, and
/// as a grid with diagonals across open floor. It has a node on each stop, and one component for
/// each region of free space, but for small pockets without a stop. One-way lanes still lead from
/// every node of a component to every other.
///
/// A stop is a dock if no robot could pass between it and an obstacle. It hangs on a spur, and
/// other lanes keep a robot's width from it, as far as there is room.
///
/// The map must have a free cell. The result is the same on every machine: ties go by the order of
/// the cells.
Lanes draw_lanes(const LaneSite& site, std::span<const LaneStop> stops, LaneStyle style,
                 const Monitor& monitor = {});

}  // namespace prm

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

// Draws lanes: a sparse roadmap for a 2D map, laid out as a person would draw it for a fleet. This
// header is the only one that other folders need.

namespace prm {

/// A 2D map, with its obstacles grown by the robot's radius.
struct LaneSite {
  /// The cells on whose centres the robot may not stand. It can step between any two other cells
  /// that share a side.
  const BitGrid& blocked;
  /// Whether the robot can drive straight from one cell's centre to another's.
  std::function<bool(Cell, Cell)> is_free;
  Point resolution;
  double radius_m = 0;
  /// `draw_lanes` calls this with the bytes that it will need, once it knows the lanes' cells. The
  /// callback throws to refuse them.
  std::function<void(double)> reserve = [](double /*bytes*/) {};
};

/// A free cell that must have a node.
struct LaneStop {
  Cell cell;
  std::optional<Vec> facing;  ///< The heading of a robot at the stop, as a unit vector.
};

struct LaneStyle {
  /// The rough distance between nodes. With 0, it is derived from the map's free area.
  double spacing_m = 0;
  bool one_way = false;
};

struct Lanes {
  std::vector<Cell> nodes;  ///< In the order of the grid's cells.
  Graph graph;  ///< The edges, without lengths. A one-way lane has an entry in one direction only.
  double spacing_m = 0;
  std::int64_t pockets = 0;  ///< How many small regions of free space got no lanes.
  /// These three lists hold indices into the stops. `docks` has the stops that are docks. `cramped`
  /// has the docks that another lane passes within a robot's width, and `askew` those whose spur
  /// does not run along their heading.
  std::vector<std::size_t> docks;
  std::vector<std::size_t> cramped;
  std::vector<std::size_t> askew;
};

/// The most memory that `draw_lanes` takes for its grids, per cell of the map.
inline constexpr std::int64_t kLaneBytesPerCell = 32;

/// Returns a sparse graph of free edges that meet only at nodes. They run down the middle of aisles
/// and doors, and as a grid with diagonals across open floor. The graph has a node on each stop,
/// and one component for each region of free space, except for small pockets without a stop.
/// One-way lanes still lead from every node of a component to every other.
///
/// A stop is a dock if no robot could pass between it and an obstacle. A dock is joined to the
/// lanes by a spur, a short dead-end lane of its own. Other lanes keep a robot's width from it, as
/// far as there is room.
///
/// The map must have a free cell. The result is the same on every machine: ties go by the order of
/// the cells.
Lanes draw_lanes(const LaneSite& site, std::span<const LaneStop> stops, LaneStyle style,
                 const Monitor& monitor = {});

}  // namespace prm

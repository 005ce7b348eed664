#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "kernels/model/bit_grid.hpp"
#include "kernels/model/geometry.hpp"

namespace prm {

struct Waypoint {
  Point position;
  std::string name;  ///< May be empty.

  friend bool operator==(const Waypoint&, const Waypoint&) = default;
};

/// How the grid lay in the user's own array, so that results can index that array.
struct SourceLayout {
  /// The world axis (0 is x) of each array axis, the one that varies fastest in memory first.
  std::array<int, 3> axes{0, 1, 2};
  /// Per world axis: the array index runs against it.
  std::array<bool, 3> reversed{};

  /// The cell's position in that array's memory, from 0, and back.
  std::int64_t index(Cell cell, Extent extent) const;
  Cell cell(std::int64_t index, Extent extent) const;

  friend bool operator==(const SourceLayout&, const SourceLayout&) = default;
};

/// A map as read. Both grids have the same extent, and no cell is in both.
struct Map {
  BitGrid occupied;
  BitGrid unknown;
  Geometry geometry;
  SourceLayout layout;
  std::vector<Waypoint> waypoints;

  Extent extent() const { return occupied.extent(); }
  std::optional<Cell> locate(Point world) const { return geometry.locate(world, extent()); }

  friend bool operator==(const Map&, const Map&) = default;
};

/// Which cells of a map the robot may not enter.
struct RobotModel {
  bool unknown_is_free = false;
  double robot_radius_m = 0;
  /// Makes the robot an ellipsoid of this half-height; without it the robot is a ball.
  std::optional<double> vertical_radius_m;
  /// The robot keeps its true size, and routes turn anywhere. Otherwise whole cells are blocked.
  bool continuous = false;

  bool has_margin() const { return robot_radius_m > 0 || vertical_radius_m.value_or(0) > 0; }
  friend bool operator==(const RobotModel&, const RobotModel&) = default;
};

/// The occupied cells, and the unknown ones unless they count as free. No margin yet.
BitGrid obstacles(const Map& map, const RobotModel& robot);

}  // namespace prm

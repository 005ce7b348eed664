#pragma once

#include <cmath>
#include <optional>

#include "kernels/model/cell.hpp"

namespace prm {

/// A position in the world, in metres. Its layout is that of a row of `/nodes` in a roadmap file.
struct Point {
  double x = 0;
  double y = 0;
  double z = 0;

  friend bool operator==(Point, Point) = default;
};

PRM_HD inline double distance(Point a, Point b) {
  const Point d{a.x - b.x, a.y - b.y, a.z - b.z};
  return std::sqrt(d.x * d.x + d.y * d.y + d.z * d.z);
}

/// Where a grid lies in the world: the one place that converts between metres and cells.
class Geometry {
 public:
  /// The default has cells of 1 m, with cell (0, 0, 0) centred on the world's origin.
  Geometry() = default;
  /// `origin` is the outer corner of cell (0, 0, 0), about which `yaw` turns the map.
  /// Throws kInput for a resolution outside the limits or a value that is not finite.
  Geometry(Point resolution, Point origin, double yaw = 0);

  Point resolution() const { return resolution_; }
  Point origin() const { return origin_; }
  double yaw() const { return yaw_; }

  /// These convert between the world and coordinates in cells, in which cell c covers [c, c + 1).
  Point to_world(Point in_cells) const;
  Point to_cells(Point world) const;

  Point centre(Cell cell) const { return to_world({cell.x + 0.5, cell.y + 0.5, cell.z + 0.5}); }
  /// The cell that holds the point, or none if it is outside the extent or not a number.
  std::optional<Cell> locate(Point world, Extent extent) const;

  friend bool operator==(const Geometry&, const Geometry&) = default;

 private:
  Point resolution_{1, 1, 1};
  Point origin_{-0.5, -0.5, -0.5};
  double yaw_ = 0;
  double cos_ = 1;
  double sin_ = 0;
};

}  // namespace prm

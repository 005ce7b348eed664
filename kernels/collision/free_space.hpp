#pragma once

#include <memory>
#include <span>
#include <vector>

#include "kernels/collision/ball.hpp"
#include "kernels/collision/box_tree.hpp"
#include "kernels/collision/ground_band.hpp"
#include "kernels/model/map.hpp"
#include "kernels/model/route.hpp"

namespace prm {

/// In metres along the map's axes.
using Polyline = std::vector<Vec>;

/// Where the robot, at its true size, may be: anywhere in the map where it touches no blocked box
/// and keeps its radius from all and from the walls at the map's sides, with its centre within its
/// heights above the ground. Copies share the obstacles, and any thread may read them.
class FreeSpace {
 public:
  FreeSpace(const Map& map, const RobotModel& robot, const Monitor& monitor = {});

  /// The same for that robot on a map that differs only in these boxes.
  FreeSpace changed_to(const Map& map, const RobotModel& robot, std::span<const CellBox> changed,
                       const Monitor& monitor) const;
  /// The same for a robot that is so much larger in every direction.
  FreeSpace widened(double extra_m) const;

  const BoxTree& obstacles() const { return *obstacles_; }
  /// The walls at the map's sides, in cells. An open border has none.
  std::span<const Bounds> sides() const { return sides_; }
  const Ball& ball() const { return ball_; }
  double radius_m() const { return radius_m_; }
  bool is_point() const { return radius_m_ == 0 && vertical_radius_m_ == 0; }
  Extent extent() const { return obstacles_->blocked().extent(); }
  bool is_flat() const { return extent().nz == 1; }
  Vec cell_m() const { return cell_m_; }
  /// A cell's shortest side, of those along which the robot moves.
  double finest_m() const;
  /// Where turns may lie: so far inside the map that no rounding puts them outside, and within
  /// the robot's altitude.
  const Bounds& interior() const { return interior_; }
  /// The same near a place, where the ground within `reach_m` may bound the heights further.
  Bounds interior_near(Vec place, double reach_m) const;
  /// Null unless the robot's height above the ground is bounded.
  const GroundBand* band() const { return band_.get(); }
  void block_other_altitudes(BitGrid& grid) const;

  Vec centre(Cell c) const { return cell_m_ * Vec{c.x + 0.5, c.y + 0.5, c.z + 0.5}; }
  Vec from_world(Point point) const;
  Point to_world(Vec place) const;
  Polyline from_world(std::span<const Point> points) const;
  /// The ends are given, so that they come back to the bit.
  std::vector<Point> to_world(const Polyline& line, Point start, Point goal) const;

  /// These mind the obstacles, the walls and the ground. They leave it to the caller to keep the
  /// robot's centre in the map and within its altitude.
  bool is_legal(Vec place) const { return is_legal(place, place); }
  /// With `spare_m`, so is every place that near to the segment.
  bool is_legal(Vec a, Vec b, double spare_m = 0) const;
  bool is_legal(std::span<const Vec> line) const;
  /// The test of an edge between two cells' centres. It is legal and, so that the back ends need
  /// only cells to tell, touches no cell that reaches outside the heights above the ground.
  bool joins(Cell a, Cell b) const;

  /// Whether a point of the world lies in the map and the altitude, and is legal.
  bool holds(Point point) const {
    return geometry_.locate(point, extent()) && altitude_.allows(point.z) &&
           is_legal(from_world(point));
  }

  /// The least distance from the line to a blocked box or a wall; infinity if there is none.
  double clearance_m(std::span<const Vec> line) const;
  /// The same as a share of the robot's own reach in that direction, or 1 if it is more.
  double share_of_radius(std::span<const Vec> line) const;

  /// Judges a line of the world, allowing for the rounding of its coordinates.
  PathCheck check(std::span<const Point> path, const Monitor& monitor = {}) const;

 private:
  /// `hint` is as for BoxTree::any.
  bool keeps_radius(Vec a, Vec b, double spare_m, std::size_t* hint = nullptr) const;
  /// Negative beyond a wall, and infinite without any.
  double from_sides_m(Vec place) const;
  double least_distance(std::span<const Vec> line, Vec stretch, double limit) const;

  std::shared_ptr<const BoxTree> obstacles_;
  std::shared_ptr<const GroundBand> band_;
  std::vector<Bounds> sides_;
  Geometry geometry_;
  Altitude altitude_;
  Vec cell_m_;
  Bounds interior_;
  double radius_m_;
  double vertical_radius_m_;
  Ball ball_;
};

}  // namespace prm

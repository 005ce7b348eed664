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

/// A line through points, in metres along the map's axes.
using Polyline = std::vector<Vec>;

/// Exact collision tests for a round robot at its true size. A place is legal if the robot there
/// touches no blocked cell, keeps its radius from all of them and from the walls at the map's
/// sides, and has its centre within the allowed heights above the ground. Copies share the
/// obstacles, and any thread may read them.
class FreeSpace {
 public:
  FreeSpace(const Map& map, const RobotModel& robot, const Monitor& monitor = {});

  /// Returns the free space of the same robot on a map that differs only in the `changed` boxes.
  FreeSpace changed_to(const Map& map, const RobotModel& robot, std::span<const CellBox> changed,
                       const Monitor& monitor, BoxTree::Cuts cuts = BoxTree::Cuts::kKept) const;
  /// Returns the free space of a robot that is `extra_m` larger in every direction.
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
  /// A cell's shortest side. On a 2D map its height does not count.
  double finest_m() const;
  /// The box in which a route's corners may lie. It is far enough inside the map that no rounding
  /// puts them outside, and within the robot's altitude.
  const Bounds& interior() const { return interior_; }
  /// Returns `interior()`, with its heights narrowed to those that the ground within `reach_m` of
  /// the place allows.
  Bounds interior_near(Vec place, double reach_m) const;
  /// Null unless the robot's height above the ground is bounded.
  const GroundBand* band() const { return band_.get(); }
  /// Sets the cells that the robot's altitude or its heights above the ground rule out.
  void block_other_altitudes(BitGrid& grid) const;

  Vec centre(Cell c) const { return cell_m_ * Vec{c.x + 0.5, c.y + 0.5, c.z + 0.5}; }
  Vec from_world(Point point) const;
  Point to_world(Vec place) const;
  Polyline from_world(std::span<const Point> points) const;
  /// Converts a line to the world, and puts `start` and `goal` at its ends so that no rounding
  /// changes them.
  std::vector<Point> to_world(const Polyline& line, Point start, Point goal) const;

  /// The `is_legal` tests check the obstacles, the walls and the ground. They leave it to the
  /// caller to keep the robot's centre in the map and within its altitude.
  bool is_legal(Vec place) const { return is_legal(place, place); }
  /// Whether the whole segment is legal, and with it every place within `spare_m` of it.
  bool is_legal(Vec a, Vec b, double spare_m = 0) const;
  bool is_legal(std::span<const Vec> line) const;
  /// Whether a roadmap may have an edge between two cells' centres. The segment must be legal. It
  /// must also touch no cell that reaches outside the allowed heights above the ground, so that the
  /// back ends can decide that from cells alone.
  bool joins(Cell a, Cell b) const;
  /// Sets bit i if it joins `a` to `others[i]`, of which there are at most 32. On a 2D map that is
  /// much quicker than a test of each, above all if they lie close together. A bit means nothing
  /// unless both centres are legal.
  std::uint32_t joins(Cell a, std::span<const Cell> others) const;

  /// Whether a point of the world lies in the map and the altitude, and is legal.
  bool holds(Point point) const {
    return geometry_.locate(point, extent()) && altitude_.allows(point.z) &&
           is_legal(from_world(point));
  }

  /// The least distance from the line to a blocked box or a wall; infinity if there is none.
  double clearance_m(std::span<const Vec> line) const;
  /// The line's clearance as a share of the robot's radius in that direction, and at most 1.
  double share_of_radius(std::span<const Vec> line) const;

  /// Checks a path in world coordinates and reports its first fault. It allows for the rounding of
  /// those coordinates.
  PathCheck check(std::span<const Point> path, const Monitor& monitor = {}) const;

 private:
  bool keeps_radius(Vec a, Vec b, double spare_m) const;
  /// The distance to the nearest wall at the map's sides: negative beyond it, and infinite without
  /// walls.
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

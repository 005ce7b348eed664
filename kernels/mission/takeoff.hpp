#pragma once

#include <array>
#include <functional>
#include <optional>

#include "kernels/model/map.hpp"

namespace prm {

/// A drone's take-off and landing site: the ground at a point of a 3D map, and the air straight
/// above it. A drone that stands there is within its own radius of the ground, so the planner's
/// rules cannot judge its climb.
///
/// A point on a roof or an upper floor has that for its ground. Heights are world z.
class Pad {
 public:
  using IsUsable = std::function<bool(Point)>;

  /// Returns nullopt on a 2D map, beside the map, and where the ground is not known. The map must
  /// outlive the pad.
  static std::optional<Pad> at(Point point, const Map& map, const RobotModel& robot);

  /// As far as the map can tell, the ground at the point lies between these two.
  double lowest_z() const { return lowest_z_; }
  double highest_z() const { return highest_z_; }
  /// Whether the point lies deeper than the map's and the measurement's errors explain.
  bool is_buried() const;
  bool is_on_ground() const;
  /// Whether the point is on the ground, or so little above it that the robot's margin may reach
  /// the ground's cells.
  bool is_near_ground() const;

  /// Whether nothing but the ground comes within the robot's radius on the way up to that z.
  /// Anything counts as ground if it stands at most a metre, or a cell's rounding, above the
  /// ground's slope.
  bool is_clear_up_to(double z) const { return z <= ceiling_z(); }
  /// The lowest usable point, at the height of a cell's centre, to which autopilots will take off;
  /// under a low ceiling, the highest.
  std::optional<Point> top_of_climb(const IsUsable& is_usable) const;

 private:
  Pad(Point point, Cell cell, const Map& map, const RobotModel& robot);
  double floor_of(std::int32_t layer) const;
  /// The height in any column of what the pad lies on; NaN where it is not known.
  double level_of(Cell column) const;
  /// The mean rise from one column to the next on that side of the pad, without walls and cliffs.
  double rise_towards(Cell step) const;
  double ceiling_z() const;
  /// The floor of the column's first zone, or first obstacle that reaches above `allowed_z`.
  double ceiling_over(Cell column, double allowed_z) const;

  const Map& map_;
  RobotModel robot_;
  Point point_;
  Cell cell_;   ///< The first cell above the pad.
  Cell reach_;  ///< No column further away than this is within the robot's radius.
  /// Whether the pad lies on a roof or another top, and not on the ground.
  bool is_on_top_ = false;
  double rounding_m_ = 0;  ///< How far the map's heights may have been rounded up.
  double level_z_ = 0;
  /// The ground's rise per column, towards -x, +x, -y and +y.
  std::array<double, 4> rises_m_{};
  double tilt_m_ = 0;  ///< The rise from a column's lowest corner to its highest, on that slope.
  double lowest_z_ = 0;
  double highest_z_ = 0;
};

/// Whether routes on this map are flights, which take off from the ground and land on it.
bool has_flights(const Map& map, const RobotModel& robot);

/// Moves a route's end at which the robot may not be. The map's home and any point on the ground
/// move to the top of their climb, and any other point stays where it is.
Point lifted_end(Point end, const Map& map, const RobotModel& robot,
                 const Pad::IsUsable& is_usable);

}  // namespace prm

#pragma once

#include <functional>
#include <optional>

#include "kernels/model/map.hpp"

namespace prm {

/// The ground at a point of a 3D map, and the air straight above it. A vehicle that stands there
/// is within its own radius of the ground, so the planner's rules cannot judge its climb.
class Pad {
 public:
  /// None beside the map. The map must outlive the pad.
  static std::optional<Pad> at(Point point, const Map& map, const RobotModel& robot);

  /// The top of the occupied cells that the point is in or above, or else the map's floor.
  double surface_z() const { return surface_z_; }
  /// Whether the point lies at the surface, as nearly as a survey's cells can tell.
  bool is_on_ground() const;
  /// The same, or so little above it that the robot's margin reaches the ground.
  bool is_near_ground() const;

  /// Whether nothing but the ground comes within the robot's radius on the way up to that z.
  bool is_clear_up_to(double z) const { return z <= ceiling_z_; }
  /// The lowest usable point, at the height of a cell's centre, to which autopilots will take off;
  /// under a low ceiling, the highest.
  std::optional<Point> top_of_climb(const std::function<bool(Point)>& is_usable) const;

 private:
  Pad(Point point, Cell cell, const Map& map, const RobotModel& robot);
  double floor_of(std::int32_t layer) const;
  /// To the first obstacle from that cell up, but for `ground_m` of ground.
  void lower_ceiling(Cell lowest, double ground_m, bool unknown_is_free);

  const Map& map_;
  Point point_;
  double margin_m_;
  double surface_z_;
  double ceiling_z_;
};

}  // namespace prm

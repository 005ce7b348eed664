#pragma once

#include "kernels/model/ground.hpp"
#include "kernels/model/route.hpp"

namespace prm {

/// Why the robot may not be at a point inside the map, given that it may not. Of several causes,
/// this names the one that is hardest to lift.
inline Blocker blocker_at(Point point, const Map& map, const RobotModel& robot) {
  const Cell cell = *map.locate(point);
  if (map.in_zone(cell)) return Blocker::kZone;
  if (map.occupied.test(cell)) return Blocker::kObstacle;
  // A robot of whole cells is judged by the centre of the cell that it is in.
  const Point by = robot.continuous ? point : map.geometry.centre(cell);
  if (!robot.altitude.allows(point.z) || !robot.altitude.allows(by.z)) return Blocker::kAltitude;
  if (!robot.unknown_is_free && map.unknown.test(cell)) return Blocker::kUnknown;
  if (robot.above_ground.is_bounded()) {
    const double height_m = by.z - ground_z(map, cell);
    const double reach_m = robot.continuous ? 0 : map.geometry.resolution().z / 2;
    if (!robot.above_ground.allows(height_m - reach_m) ||
        !robot.above_ground.allows(height_m + reach_m))
      return Blocker::kAboveGround;
  }
  return robot.has_margin() ? Blocker::kMargin : Blocker::kObstacle;
}

}  // namespace prm

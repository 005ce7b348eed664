#pragma once

#include <span>
#include <vector>

#include "kernels/model/cell_box.hpp"
#include "kernels/model/map.hpp"

/// Finds the parts of a grid that an update has to look at.
namespace prm {

/// Whether the boxes hold so much of the grid that starting anew is better than a repair.
bool cover_much(std::span<const CellBox> boxes, Extent extent);

/// The part of `obstacles(map, robot)` that lies in the box.
BitGrid obstacles_in(const CellBox& box, const Map& map, const RobotModel& robot);

/// The distance in cells, per axis, beyond which an obstacle no longer matters to the robot.
Cell reach_of(const RobotModel& robot, Point resolution);

/// A few boxes that hold every place that is legal on one of two maps and not on the other.
struct Differences {
  /// The maps may differ only in the `touched` boxes.
  Differences(const Map& before, const Map& after, const RobotModel& robot,
              std::span<const CellBox> touched);

  std::vector<CellBox> closing;  ///< Boxes around new obstacles.
  std::vector<CellBox> opening;  ///< Boxes around obstacles that have gone.
  std::vector<CellBox> all;
};

}  // namespace prm

#pragma once

#include <vector>

#include "kernels/collision/box_distance.hpp"
#include "kernels/model/map.hpp"

// Unless its border is open, a map's four sides in x and y are walls. The space that is clear of
// them is convex, so a segment between two clear places is clear too, and edge tests can ignore the
// walls.

namespace prm {

/// The walls as boxes just outside the map, in cells. An open border has none.
std::vector<Bounds> side_walls(Extent extent, const RobotModel& robot);

/// Sets the cells of `grid` that come closer than the robot's radius to one of those walls. Only
/// the rows that pass through `box` are written, over their whole length.
void block_near_sides(BitGrid& grid, const CellBox& box, const Map& map, const RobotModel& robot);

}  // namespace prm

#pragma once

#include <vector>

#include "kernels/collision/box_distance.hpp"
#include "kernels/model/map.hpp"

// Unless its border is open, a map's four sides in x and y are walls. What lies clear of them is
// convex, so a segment between two places that do is clear too, and no edge test need know them.

namespace prm {

/// The walls as boxes just outside the map, in cells. An open border has none.
std::vector<Bounds> side_walls(Extent extent, const RobotModel& robot);

/// Sets the cells whose boxes come closer than the robot's radius to one of those walls.
/// It does so in the rows that pass through the box.
void block_near_sides(BitGrid& grid, const CellBox& box, const Map& map, const RobotModel& robot);

}  // namespace prm

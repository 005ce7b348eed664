#pragma once

#include <optional>

#include "kernels/base/monitor.hpp"
#include "kernels/model/map.hpp"

namespace prm {

/// Snaps a point of the map to the free cell whose centre is nearest, if one lies within `reach_m`.
/// Ties go to the first cell in the grid. The straight line to that cell may cross the robot's
/// margin and unknown space, and may leave the obstacle that it starts in by the near side, but
/// enters no obstacle.
std::optional<Cell> snap_to_free_cell(const Map& map, const BitGrid& blocked, Point point,
                                      double reach_m, const Monitor& monitor);

}  // namespace prm

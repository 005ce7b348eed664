#pragma once

#include <optional>

#include "kernels/base/monitor.hpp"
#include "kernels/model/map.hpp"

namespace prm {

/// The free cell whose centre is nearest to a point of the map, if one lies
/// within `reach_m`; of equals, the first in the grid. The straight way there may cross the robot's
/// margin and unknown space, and may leave the obstacle that it starts in by the near side, but
/// enters none.
std::optional<Cell> snap_to_free_cell(const Map& map, const BitGrid& blocked, Point point,
                                      double reach_m, const Monitor& monitor);

}  // namespace prm

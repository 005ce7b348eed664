#pragma once

#include "kernels/base/monitor.hpp"
#include "kernels/model/map.hpp"

namespace prm {

/// Makes the map 2D, with its one layer and its waypoints at z = 0. A column is occupied if any of
/// its cells between the two world z is, and else unknown if any is. Throws kInput if the map has
/// no cell between them. A 2D map stays as it is, with a warning.
void flatten(Map& map, Altitude heights, const Monitor& monitor);

}  // namespace prm

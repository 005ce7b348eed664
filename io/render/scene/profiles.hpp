#pragma once

#include <span>
#include <vector>

#include "kernels/collision/free_space.hpp"

/// What lies along a route.
namespace prm {

/// Cuts a route into stretches of equal length, and gives each one's least distance to an obstacle
/// in metres, so that no narrow place is missed. It is infinite on a map without obstacles.
std::vector<double> clearance_profile(const FreeSpace& space, std::span<const Point> route,
                                      int stretches);

/// The world z of the ground under the ends of those stretches; NaN where it is not known. Empty on
/// a 2D map.
std::vector<double> ground_profile(const Map& map, std::span<const Point> route, int stretches);

/// Sets the cells that lie within `reach_m` of the route, and a few more around them.
void mark_cells_near(std::span<const Point> route, double reach_m, const Geometry& geometry,
                     BitGrid& cells);

}  // namespace prm

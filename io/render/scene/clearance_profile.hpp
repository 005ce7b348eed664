#pragma once

#include <span>
#include <vector>

#include "kernels/collision/free_space.hpp"

namespace prm {

/// Cuts a route into stretches of equal length, and gives each one's least distance to an obstacle
/// in metres, so that no narrow place is missed. It is infinite on a map without obstacles.
std::vector<double> clearance_profile(const FreeSpace& space, std::span<const Point> route,
                                      int stretches);

}  // namespace prm

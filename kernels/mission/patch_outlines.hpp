#pragma once

#include <vector>

#include "kernels/base/monitor.hpp"
#include "kernels/model/map.hpp"

namespace prm {

/// Turns a keep-out mask into polygons for a geofence. Returns the convex hull, in the world, of
/// each connected patch of a mask's occupied cells as seen from above. Their true outlines are
/// stairs, of more corners than an autopilot holds.
std::vector<Zone> patch_outlines(const Map& mask, const Monitor& monitor);

}  // namespace prm

#pragma once

#include <functional>

#include "kernels/collision/free_space.hpp"

// Moves a route away from the obstacles, to give it the clearance that was asked for.

namespace prm {

/// Plans a route between two places, or places near them, for a robot that is `extra_m` larger. It
/// is empty if there is none.
using WideRouter = std::function<Polyline(Vec from, Vec to, double extra_m)>;

/// Returns a legal line (see FreeSpace) with the ends of `line`, which keeps `clearance_m` more
/// than the robot's radius where it can. It goes round a narrow passage if that comes at a fair
/// price in length, and otherwise through its middle. Its points lie close together.
Polyline with_clearance(const Polyline& line, const FreeSpace& space, double clearance_m,
                        const WideRouter& wide_route);

}  // namespace prm

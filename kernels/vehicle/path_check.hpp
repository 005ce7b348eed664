#pragma once

#include "kernels/vehicle/vehicle_space.hpp"

namespace prm {

/// Checks a vehicle's route from anywhere, given as x, y and yaw. Between two of them it is taken
/// to move steadily. A collision anywhere comes before a step that it cannot drive.
PathCheck check_poses(std::span<const Point> places, const VehicleSpace& space,
                      const Monitor& monitor = {});

/// The points of a vehicle's route, each with its heading for its z.
std::vector<Point> places_along(std::span<const Point> points,
                                std::span<const double> headings_rad);

}  // namespace prm

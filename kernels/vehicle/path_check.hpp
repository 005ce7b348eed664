#pragma once

#include "kernels/vehicle/vehicle_space.hpp"

namespace prm {

/// Checks that a route from any source, given as x, y and yaw, is collision-free and drivable. The
/// vehicle is taken to follow a steady arc from each place to the next. A collision is reported in
/// preference to a step that cannot be driven, even an earlier one.
PathCheck check_poses(std::span<const Point> places, const VehicleSpace& space,
                      const Monitor& monitor = {});

/// The points of a vehicle's route, each with its heading for its z.
std::vector<Point> places_along(std::span<const Point> points,
                                std::span<const double> headings_rad);

}  // namespace prm

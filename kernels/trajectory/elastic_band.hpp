#pragma once

#include "kernels/collision/free_space.hpp"

namespace prm {

/// Smooths a legal line (see FreeSpace) by the elastic band method, which makes it short and bends
/// it gently. The line keeps `clearance_m` more than the robot's radius, and half a cell at least,
/// or else the middle between obstacles. In clutter it does not swerve for room that ends again at
/// once. The result is legal and has the same ends, with points close together.
Polyline relaxed(const Polyline& line, const FreeSpace& space, double clearance_m);

}  // namespace prm

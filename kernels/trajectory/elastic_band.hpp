#pragma once

#include "kernels/collision/free_space.hpp"

namespace prm {

/// Lets a legal line settle as a stiff elastic band would. It keeps `clearance_m` more than the
/// robot's radius, and half a cell at least, or else the middle between obstacles; but in clutter
/// it does not swerve for room that ends again at once. It is short, and bends gently. The result
/// is legal and has the same ends, with points close together.
Polyline relaxed(const Polyline& line, const FreeSpace& space, double clearance_m);

}  // namespace prm

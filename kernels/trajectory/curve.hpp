#pragma once

#include "kernels/collision/free_space.hpp"

namespace prm {

/// Rounds each corner of a legal line with a parabola, as wide as stays legal, and returns points
/// of that curve at most `step_m` apart. They lie closer in a tight bend, so that the direction
/// changes by only a few degrees at each. The line through them is legal.
Polyline as_curve(const Polyline& line, const FreeSpace& space, double step_m);

}  // namespace prm
